"""All that a players' View and the live table's snapshot hand out, taken apart down to plain values."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import fields, is_dataclass
from datetime import datetime

from pydantic import BaseModel

from wotcampaign import CampaignError
from wotcampaign.app.file import CampaignFile
from wotcampaign.app.live import snapshot
from wotcampaign.campaign.recap.people import WhosWho

# The arguments to try with each method. The first must be answered; a refusal of any other is compared too.
QUESTIONS = {
    "state": [{}, {"session": 1}, {"character": "Mara"}, {"character": "Bornhald"}, {"character": "Fain"}],
    "states": [{}, {"session": 1}],
    "diff": [{"start": "s0"}, {"start": "s0", "end": "s1"}],
    "log": [{}, {"last": 3}, {"session": 1, "character": "Mara"}, {"character": "Bornhald"}, {"character": "Shade"}],
    "rolls": [{}],
    "history": [{"character": name} for name in ("Jain", "Bornhald", "Fain")],
    "sessions": [{}],
    "search": [{"text": text} for text in ("tower", "plot", "zealot", "backstage", "bornhald", "fain", "ghost")],
    "seen": [{"character": name} for name in ("Mara", "Jain", "Bornhald", "Fain")],
    "whos_who": [{}],
    "stats": [{}, {"session": 1}, {"character": "Bornhald"}, {"character": "Shade"}],
    "stats_by_session": [{}, {"character": "Jain"}],
    "odds": [
        *({"character": name, "trait": "Climbing", "difficulty": 20} for name in ("party", "Mara", "Bornhald")),
        {},
    ],
    "opposed_odds": [{"first": "Jain", "first_trait": "Lore", "second": name} for name in ("Mara", "Bornhald", "Fain")],
    "heading": [{}, {"session": 1}],
    "previously": [{"session": 1}, {"session": 2}],
    "chapters": [{}, {"first": 1}],
}


def of(path, past):
    """By method. `past` are the ids of moments to ask about."""
    questions = QUESTIONS | {
        "state": [*QUESTIONS["state"], *({"at": id} for id in past)],
        "diff": [*QUESTIONS["diff"], *({"start": id} for id in past)],
    }
    with closing(CampaignFile.open(path)) as file:
        view, live = file.view(players=True), snapshot(file.history(players=True))
        found = {
            name: [plain(getattr(view, name)(**first)), *(_answer(getattr(view, name), given) for given in others)]
            for name, (first, *others) in questions.items()
        }
        offers = [live.attempts(who, call) for who in live.sheets.party for call in (None, *live.sheets.calls)]
        return found | {"snapshot": plain([live._replace(feed=live.recent), offers])}


def _answer(method, arguments):
    try:
        return plain(method(**arguments))
    except CampaignError as error:
        return [error.message, error.hint]


def plain(value):
    """Every field, whether or not its class would compare or print it. A kind that is not known here is an error."""
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, WhosWho):
        return plain(value.met)
    if isinstance(value, datetime):
        return value.isoformat()
    if isinstance(value, BaseModel):
        names = type(value).model_fields
    elif is_dataclass(value):
        names = [field.name for field in fields(value)]
    elif hasattr(value, "_fields"):
        names = value._fields
    else:
        assert isinstance(value, dict | list | set | tuple | Iterator), type(value)
        return [plain(part) for part in (value.items() if isinstance(value, dict) else value)]
    return {"class": type(value).__name__} | {name: plain(getattr(value, name)) for name in names}


def holds_an_npcs_sheet(value, word):
    """`word` is written on the NPC's sheet and nowhere else."""
    if isinstance(value, dict):
        if value.get("npc") is True and (
            value["class"] == "Character" or (value["class"] == "CharacterAdded" and value["traits"])
        ):
            return True
        value = list(value.values())
    if isinstance(value, list):
        return any(holds_an_npcs_sheet(part, word) for part in value)
    return isinstance(value, str) and word.lower() in value.lower()
