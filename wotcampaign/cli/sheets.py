"""Sheets, threads and chances, as the terminal shows them."""

from collections.abc import Iterable

from wotcampaign.app.calling import Chances
from wotcampaign.app.reading import State
from wotcampaign.campaign.calls import call_label
from wotcampaign.campaign.facts import Change, fact_label, facts
from wotcampaign.campaign.sheets import Character, Sheets
from wotcampaign.cli.output import paint, print_table, say
from wotcampaign.dice import THROWS
from wotcampaign.rules.odds import percent
from wotcampaign.rules.ruleset import rating_label
from wotcampaign.text import listed

SECRET = " [secret]"
_KINDS = {"trait": "", "pool": "", "item": "Carries: ", "condition": "Conditions: "}


def role(character: Character) -> str:
    words = ("NPC" if character.npc else character.player, character.status != "active" and character.status)
    return ", ".join(word for word in words if word)


def show_sheet(state: State, character: Character) -> None:
    hidden = state.is_secret(character)
    secrets = set() if hidden else state.secrets(character)
    about = f" ({role(character)})" if role(character) else ""
    concealed = hidden or any(kind in ("name", "player", "status") for kind, _ in secrets)
    say(paint(character.name, "strong") + paint(about) + paint(SECRET if concealed else "", "secret"))
    if character.description:
        mark = paint(SECRET if ("description", "Description") in secrets else "", "secret")
        say("  " + paint(character.description, "faint").replace("\n", "\n  ") + mark)
    for kind, lead in _KINDS.items():
        labels = [
            paint(fact_label(*key, value)) + paint(SECRET if key in secrets else "", "secret")
            for key, value in facts(character).items()
            if key[0] == kind
        ]
        if labels:
            say(f"  {lead}{', '.join(labels)}")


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


def show_chances(chances: Chances) -> None:
    """Everyone's chances side by side, then what cannot happen."""
    keys = list(chances.ruleset.outcomes)
    rows, remarks = [], []
    cannot: dict[str, list[str]] = {}
    for name, rating, applied, odds in chances.rows:
        who = " ".join(part for part in (name, "" if rating is None else rating_label(rating)) if part)
        if odds is None:
            cannot.setdefault(f"Without that {chances.ruleset.trait_word}", []).append(name)
            continue
        rows.append(
            [
                who,
                percent(odds.successes),
                *(percent(odds.outcomes[key]) if odds.outcomes[key] else "-" for key in keys),
            ]
        )
        remarks += [f"{name or who}: {'; '.join(applied)}."] if applied else []
        limit = (
            f"No roll needed, an automatic {'success' if odds.successes else 'failure'}" if odds.automatic
            else "Cannot succeed" if not odds.successes
            else "Cannot crit" if not odds.outcomes["critical"]
            else "Cannot fail" if odds.successes == THROWS
            else ""
        )  # fmt: skip
        if limit:
            cannot.setdefault(limit, []).append(name or who)
    if rows:
        print_table(["", "succeeds", *(key.removesuffix("_success").replace("_", " ") for key in keys)], rows)
    for remark in remarks + [f"{limit}: {listed(names)}." for limit, names in cannot.items()]:
        say(paint(remark))
