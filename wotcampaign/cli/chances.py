"""Exact chances, as the terminal shows them."""

from collections.abc import Iterator

from wotcampaign.app.attempts import Chance, Chances
from wotcampaign.cli.output import INDENT, paint, table
from wotcampaign.dice import THROWS
from wotcampaign.rules.odds import percent
from wotcampaign.rules.ruleset import rating_label
from wotcampaign.text import listed


def prospects(chances: Chances) -> Iterator[str]:
    """After a call: each character's chance to succeed, in one line."""
    each = [f"{paint(row.name)} {paint(percent(row.odds.successes), 'strong')}" for row in chances.rows if row.odds]
    if each:
        yield f"{INDENT}To succeed: {', '.join(each)}"
    yield from (INDENT + paint(remark, "faint") for remark in _remarks(chances))


def chances_table(chances: Chances) -> list[str]:
    """Everyone's chances side by side, then what cannot happen."""
    header = ["", "succeeds", *(outcome.label.lower() for outcome in chances.ruleset.outcomes.values())]
    rows = [
        [_who(row), percent(odds.successes), *(percent(count) if count else "-" for count in odds.outcomes.values())]
        for row in chances.rows
        if (odds := row.odds)
    ]
    return [paint(chances.label, "strong"), *table(header, rows), *map(paint, _remarks(chances))]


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
