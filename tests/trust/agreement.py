"""What the product says, set against what the list in model.py says."""

from tests.trust import model


def name(id):
    return f"Hero{id}x"


def told(moment):
    shown = moment.json()
    return [shown.get(key) for key in ("id", "type", "session", "character", "difficulty", "rating", "outcome", "dice")]


def expected(game, event, players, world):
    who = event["id"] if event["type"] == "character_added" else world.get(event.get("roll"), event).get("who")
    head = [None if players else event["id"], event["type"], event["session"], who and name(who)]
    if event["type"] != "roll":
        return [*head, event.get("difficulty"), None, None, None]
    if event.get("veiled"):
        return [*head, None, None, None, event["dice"]]
    outcome, automatic = game.outcome(event)
    return [*head, event["difficulty"], event["rating"], outcome, [] if automatic else event["dice"]]


def assert_sheets(state, events):
    assert [
        (s["name"], s["traits"][model.game(events).trait], s["items"].get("Arrows", 0), len(s["conditions"]))
        for s in state.json()["characters"]
    ] == [(name(id), s["rating"], s["arrows"], len(s["conditions"])) for id, s in model.sheets(events).items()]
    assert [(who.pools["health"].value, who.id in state.sheets.absent) for who in state.characters] == [
        (sheet["health"], id in model.away(events)) for id, sheet in model.sheets(events).items()
    ]


def assert_figures(statistics, events, so_far):
    assert [
        (who["name"], who["rolls"], who["outcomes"], who["streaks"]["successes"])
        for who in statistics.json()["characters"]
    ] == [(name(id), *model.figures(model.game(so_far), events, id)) for id in model.sheets(so_far)]
