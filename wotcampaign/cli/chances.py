"""Exact chances, as the terminal shows them."""

from collections.abc import Iterator

from wotcampaign.app.attempts import Chance, Chances
from wotcampaign.cli.moments import INDENT
from wotcampaign.cli.output import paint, print_table, say
from wotcampaign.dice import THROWS
from wotcampaign.rules.odds import percent
from wotcampaign.rules.ruleset import rating_label
from wotcampaign.text import listed


def show_prospects(chances: Chances) -> None:
    """After a call: each character's chance to succeed, in one line."""
    each = [f"{paint(row.name)} {paint(percent(row.odds.successes), 'strong')}" for row in chances.rows if row.odds]
    if each:
        say(f"{INDENT}To succeed: {', '.join(each)}")
    for remark in _remarks(chances):
        say(INDENT + paint(remark, "faint"))


def show_chances(chances: Chances) -> None:
    """Everyone's chances side by side, then what cannot happen."""
    outcomes = chances.ruleset.outcomes.values()
    rows = [
        [_who(row), percent(odds.successes), *(percent(count) if count else "-" for count in odds.outcomes.values())]
        for row in chances.rows
        if (odds := row.odds)
    ]
    if rows:
        print_table(["", "succeeds", *(outcome.label.lower() for outcome in outcomes)], rows)
    for remark in _remarks(chances):
        say(paint(remark))


def _who(row: Chance) -> str:
    return f"{row.name} {'' if row.rating is None else rating_label(row.rating)}".strip()


def _remarks(chances: Chances) -> Iterator[str]:
    cannot: dict[str, list[str]] = {}
    for row in chances.rows:
        if row.applied and row.odds:
            yield f"{row.name or _who(row)}: {'; '.join(row.applied)}."
        limit = (
            f"Without that {chances.ruleset.trait_word}" if (odds := row.odds) is None
            else f"No roll needed, an automatic {'success' if odds.successes else 'failure'}" if odds.automatic
            else "Cannot succeed" if not odds.successes
            else "Cannot crit" if odds.outcomes.get("critical") == 0
            else "Cannot fail" if odds.successes == THROWS
            else ""
        )  # fmt: skip
        cannot.setdefault(limit, []).append(row.name or f"a rating of {_who(row)}")
    yield from (f"{limit}: {listed(names)}." for limit, names in cannot.items() if limit)
