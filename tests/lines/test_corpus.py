"""Lines as people type them, written by a model that had not seen the reader. Their meanings are model-labelled."""

import json
from pathlib import Path

import pytest


def effect(moment):
    event = moment.event
    if moment.roll:
        told = {} if event.source == "rolled" else {"dice": "".join(map(str, event.dice))}
        told |= {} if event.source == "rolled" else {"sum": event.sum, "total": event.total}
        steps = sum(modifier.steps for modifier in event.modifiers)
        return moment.json() | told | {"steps": steps}
    if moment.changes:
        after = int((moment.changes[0].after or "0").split("/")[0])
        return {"type": "change", "character": moment.character, "name": event.name, "after": after}
    return moment.json()


def in_order(effects):
    return sorted(effects, key=lambda effect: (effect["type"], effect.get("character") or "", effect.get("name", "")))


# The last two were written to be hard: five GMs' odd habits, and a new turn of phrase on every line.
@pytest.mark.parametrize(
    ("name", "most"), [("hurried", 0.1), ("everyday", 0.1), ("five-habits", 0.2), ("contrived", 0.5)]
)
def test_no_line_is_logged_wrongly_and_few_are_asked_about(wall, ford, name, most):
    rows = list(map(json.loads, (Path(__file__).parent / "corpus" / f"{name}.jsonl").read_text("utf-8").splitlines()))
    asked = 0
    for row in rows:
        moments = (wall if row["table"] == "wot" else ford)(row["line"]).moments
        asked += not moments
        assert {moment.secret for moment in moments} <= {row["secret"]}, row
        for logged, meant in zip(in_order(map(effect, moments)), in_order(row["means"]), strict=bool(moments)):
            assert logged.items() >= meant.items(), row
    assert asked <= most * len(rows)
