"""The list of prepared lines. Reading and playing them is commands/preparing.py's work."""

from wotcampaign import limits
from wotcampaign.app.corrections import revised
from wotcampaign.app.transaction import Receipt, Transaction, verb
from wotcampaign.campaign.prep import LineMoved, LinePrepared, LineTaken
from wotcampaign.campaign.sheets import Prepared
from wotcampaign.errors import CampaignError, Remedy
from wotcampaign.text import is_number, parse_number, quoted

Number = int | str
_SEE = Remedy("see the lines", "prep list")


@verb("prep")
def keep(tx: Transaction, lines: list[LinePrepared]) -> Receipt:
    if len(tx.sheets.prep) + len(lines) > limits.PREP:
        raise CampaignError(f"The prep would have over {limits.PREP:,} lines.", Remedy("drop some", "prep drop N"))
    return tx.log(*lines)


@verb("prep")
def reword(tx: Transaction, line: Prepared, new: LinePrepared) -> Receipt:
    old = tx.history().entry(line.origin)
    return revised(tx, "Amended", [(old, old._replace(event=new))], f"Was: {line.text}")


@verb("prep")
def drop(tx: Transaction, *numbers: Number) -> Receipt:
    """By their numbers, or "all"."""
    everything = tx.sheets.prep.values() if [str(number).lower() for number in numbers] == ["all"] else None
    lines = dict.fromkeys(everything or (numbered(tx, number) for number in numbers))
    return tx.log(*(LineTaken(line=line.origin) for line in lines))


@verb("prep")
def move(tx: Transaction, number: Number, to: Number) -> Receipt:
    """It takes the place of the line that is numbered `to`, and all are numbered afresh."""
    line, lines = numbered(tx, number), list(tx.sheets.prep.values())
    place = sum(other.number < parse_number(to, "line's number") for other in lines)
    if (others := [other for other in lines if other != line])[:place] == lines[: lines.index(line)]:
        raise CampaignError(f"Line {line.number} is there already.", _SEE)
    before = next((other.origin for other in others[place:]), None)
    return tx.log(LineMoved(line=line.origin, before=before))


def numbered(tx: Transaction, number: Number | None) -> Prepared:
    """By default, the first."""
    if not (lines := list(tx.sheets.prep.values())):
        raise CampaignError("Nothing is prepared.", Remedy("keep a line for later", "prep add LINE"))
    if number is None:
        return lines[0]
    if not is_number(str(number)):
        raise CampaignError(f"{quoted(str(number))} is not the number of a prepared line.", _SEE)
    if found := next((line for line in lines if line.number == parse_number(number, "line's number")), None):
        return found
    raise CampaignError(f"The prep has no line {number}. A line keeps its number when others are played.", _SEE)
