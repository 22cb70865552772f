"""Sheets and threads, as the terminal shows them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from wotcampaign.app.state import State
from wotcampaign.app.view import View
from wotcampaign.campaign.difficulties import call_label
from wotcampaign.campaign.facts import Change, fact_label, facts
from wotcampaign.campaign.sheets import Character, Sheets
from wotcampaign.cli.output import INDENT, SECRET, paint, program, secret_mark
from wotcampaign.errors import Remedy
from wotcampaign.text import one_line

_KINDS = {"trait": "", "pool": "", "item": "Carries: ", "condition": "Conditions: "}


def role(state: State, character: Character) -> str:
    status = character.status if character.status != "active" else "away" * (character.id in state.sheets.absent)
    words = ("NPC" if character.npc else character.player, status)
    return ", ".join(word for word in words if word)


def sheet_lines(state: State, character: Character) -> str:
    hidden, mark = state.is_secret(character), secret_mark(True)
    secrets = set() if hidden or state.players else state.secrets(character)
    about = f" ({words})" if (words := role(state, character)) else ""
    concealed = hidden or any(kind in ("name", "player", "status") for kind, _ in secrets)
    lines = [paint(character.name, "strong") + paint(about) + mark * concealed]
    if character.description:
        lines.append(paint(character.description, "faint") + mark * (("description", "Description") in secrets))
    if character.known:
        untold = not hidden and state.public.characters[character.id].known != character.known
        lines.append(f"Players know: {paint(character.known)}{mark * untold}")
    labels = defaultdict[str, list[str]](list)
    for key, value in facts(character).items():
        labels[key[0]].append(paint(fact_label(*key, value)) + mark * (key in secrets))
    lines += (lead + ", ".join(labels[kind]) for kind, lead in _KINDS.items() if kind in labels)
    return "\n".join(lines).replace("\n", "\n  ")


def diff_lines(changed: Iterable[tuple[Character, tuple[Change, ...]]]) -> Iterator[str]:
    for character, changes in changed:
        joined = any(change.kind == "name" and change.before is None for change in changes)
        yield paint(character.name, "strong") + (" (new)" if joined else "")
        for change in changes:
            if not (joined and change.kind in ("name", "status")):
                yield "  " + paint(one_line(change))


def whereabouts(sheets: Sheets) -> str:
    """The session, the scene and the open calls."""
    session = f"Session {sheets.session}{': ' + sheets.session_title if sheets.session_title else ''}"
    calls = [
        f"Call: {call_label(sheets, call.trait, call.difficulty)}{SECRET if call.secret else ''}"
        for call in sheets.calls
    ]
    return " · ".join(filter(None, [session, sheets.scene, *calls] if sheets.session_open else [f"{session} (ended)"]))


def thread_lines(state: State) -> Iterator[str]:
    for origin, session, text in state.sheets.threads.values():
        id = INDENT if state.players else paint(f"#{origin:<4} ", "faint")
        since = paint(f" (session {session})", "faint")
        yield id + paint(one_line(text)) + since + secret_mark(origin not in state.public.threads)


def prep_lines(sheets: Sheets) -> Iterator[str]:
    for _, number, text, hidden in sheets.prep.values():
        yield paint(f"{number:>4}  ", "strong") + paint(text).replace("\n", "\n" + INDENT) + secret_mark(hidden)


def section(title: str, lines: Iterable[str], aside: str = "") -> list[str]:
    """Nothing, if it has no lines."""
    return [paint(title, "strong") + paint(aside, "faint"), *lines] if (lines := list(lines)) else []


def brief(view: View) -> Iterator[str]:
    """What the GM should have in mind as a session starts."""
    state = view.state()
    previously = view.previously(state.sheets.session)
    highlights = (
        INDENT + paint(one_line(found.text)) + secret_mark(found.moment.secret or found.moment.veiled)
        for found in (previously.highlights if previously else ())
    )
    conditions = (
        INDENT + paint(f"{who.name}: {fact_label(*key, value)}") + secret_mark(key in state.secrets(who))
        for who in state.characters
        for key, value in facts(who).items()
        if key[0] == "condition" and who.status == "active"
    )
    yield from section("Last time", highlights) + section("Open threads", thread_lines(state))
    yield from section("Standing conditions", conditions)
    yield from section("Prepared", prep_lines(state.sheets), f"  {Remedy('play the first', 'next').typed(program())}")
