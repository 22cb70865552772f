"""Sheets and threads, as the terminal shows them."""

from collections import defaultdict
from collections.abc import Iterable

from wotcampaign.app.state import State
from wotcampaign.app.view import View
from wotcampaign.campaign.difficulties import call_label
from wotcampaign.campaign.facts import Change, fact_label, facts
from wotcampaign.campaign.sheets import Character, Sheets
from wotcampaign.cli.output import paint, program, say
from wotcampaign.errors import Remedy

SECRET = " [secret]"
_KINDS = {"trait": "", "pool": "", "item": "Carries: ", "condition": "Conditions: "}


def role(state: State, character: Character) -> str:
    status = character.status if character.status != "active" else "away" * (character.id in state.sheets.absent)
    words = ("NPC" if character.npc else character.player, status)
    return ", ".join(word for word in words if word)


def show_sheet(state: State, character: Character) -> None:
    say(sheet_lines(state, character))


def sheet_lines(state: State, character: Character) -> str:
    hidden, mark = state.is_secret(character), paint(SECRET, "secret")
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


def show_diff(changed: Iterable[tuple[Character, tuple[Change, ...]]]) -> None:
    for character, changes in changed:
        joined = any(change.kind == "name" and change.before is None for change in changes)
        say(paint(character.name, "strong") + (" (new)" if joined else ""))
        for change in changes:
            if not (joined and change.kind in ("name", "status")):
                say("  " + paint(" ".join(str(change).split())))


def whereabouts(sheets: Sheets) -> str:
    """The session, the scene and the open calls."""
    session = f"Session {sheets.session}{': ' + sheets.session_title if sheets.session_title else ''}"
    calls = [
        f"Call: {call_label(sheets, call.trait, call.difficulty)}{SECRET if call.secret else ''}"
        for call in sheets.calls
    ]
    return " · ".join(filter(None, [session, sheets.scene, *calls] if sheets.session_open else [f"{session} (ended)"]))


def show_threads(state: State) -> None:
    for thread in state.sheets.threads.values():
        id = " " * 5 if state.players else paint(f"#{thread.origin}".ljust(5), "faint")
        since = paint(f" (session {thread.session})", "faint")
        mark = paint("" if thread.origin in state.public.threads else SECRET, "secret")
        say(f"{id} {paint(' '.join(thread.text.split()))}{since}{mark}")


def show_prep(sheets: Sheets) -> None:
    for line in sheets.prep.values():
        text = paint(line.text).replace("\n", "\n      ")
        say(f"{paint(f'{line.number:>4} ', 'strong')} {text}{paint(SECRET if line.hidden else '', 'secret')}")


def show_brief(view: View) -> None:
    """What the GM should have in mind as a session starts."""
    state = view.state()
    previously = view.previously(state.sheets.session)
    if highlights := previously.highlights if previously else []:
        say(paint("Last time", "strong"))
    for highlight in highlights:
        mark = SECRET if highlight.moment.secret or highlight.moment.veiled else ""
        say(" " * 6 + paint(" ".join(highlight.text.split())) + paint(mark, "secret"))
    if state.sheets.threads:
        say(paint("Open threads", "strong"))
        show_threads(state)
    conditions = [
        paint(f"{who.name}: {fact_label(*key, value)}") + paint(SECRET if key in state.secrets(who) else "", "secret")
        for who in state.characters
        for key, value in facts(who).items()
        if key[0] == "condition" and who.status == "active"
    ]
    if conditions:
        say("\n      ".join([paint("Standing conditions", "strong"), *conditions]))
    if state.sheets.prep:
        say(paint("Prepared", "strong") + paint(f"  {Remedy('play the first', 'next').typed(program())}", "faint"))
        show_prep(state.sheets)
