"""A campaign as a plain list of dicts, worked out from the manual. It imports nothing from the product.

A world maps each id to its event. Every question sorts it and reads it from the top; undo puts back a copy.
Everyone uses one trait, one item, Arrows, and one pool, Health. The first event says which game is played.
"""

from collections import Counter
from copy import deepcopy
from fractions import Fraction

from tests.rules import salt


class RefusedError(Exception):
    pass


class Wheel:
    """The machine draws ratings and difficulties as this game's numbers, and each game reads them its own way."""

    rules, trait, default_difficulty = "wot", "Climbing", None

    def rating(self, number):
        return number

    def difficulty(self, number):
        return number

    def shift(self, rating, steps):
        return rating + steps

    def effect(self, number):
        """A condition's modifier, and its steps."""
        return number, 0

    def outcome(self, roll):
        """The outcome, and whether it was automatic."""
        need = roll["difficulty"] - roll["rating"] - roll["modifier"]
        if not 5 <= need <= 30:
            return "success" if need < 5 else "failure", True
        if sum(roll["dice"]) in (5, 30):
            return "catastrophe" if sum(roll["dice"]) == 5 else "critical", False
        bands = ((7, "strong_success"), (0, "success"), (-4, "near_miss"), (-9, "failure"), (-99, "catastrophe"))
        return next(name for floor, name in bands if sum(roll["dice"]) - need >= floor), False


class Salt:
    rules, trait, default_difficulty = salt.FILE, "Sail", 9
    ladder = tuple(salt.KEPT)

    def rating(self, number):
        return self.ladder[(number + 1) % 4]

    def difficulty(self, number):
        return number // 2

    def shift(self, rating, steps):
        return self.ladder[min(max(self.ladder.index(rating) + steps, 0), 3)]

    def effect(self, number):
        return (0, number) if abs(number) == 1 else (number, 0)

    def outcome(self, roll):
        return salt.outcome(roll["rating"], roll["dice"], roll["difficulty"] - roll["modifier"]), False


GAMES = {"wot": Wheel(), "salt": Salt()}


def game(events):
    return GAMES[events[0]["game"]]


def story(world):
    live = [event for event in world.values() if not event["void"]]
    return sorted(live, key=place)


def place(event):
    return (
        event["session"],
        event["type"] not in ("campaign_started", "session_started"),
        event.get("place", event["id"]),
    )


def just_after(world, anchor, queue=False):
    """A place that nothing has. With `queue`, behind whatever has been put after that event already."""
    low = Fraction(place(anchor)[2] if place(anchor)[1] else 1)
    others = (place(event)[2] for event in world.values() if event["session"] == anchor["session"] and place(event)[1])
    later = [at for at in others if low < at < int(low) + 1]
    if queue and low == int(low) and later:
        low, later = max(later), []
    return (low + min(later, default=int(low) + 1)) / 2


def prep(world):
    lines = []
    for event in story(world):
        if event["type"] == "line_prepared":
            lines.append(event["id"])
        elif event.get("line") in lines:
            lines.remove(event["line"])
            if event["type"] == "line_moved":
                lines.insert(lines.index(event["before"]) if event["before"] in lines else len(lines), event["line"])
    return lines


def away(events):
    gone = set()
    for event in events:
        if not place(event)[1]:
            gone = set(event.get("absent", ()))
        elif event["type"] == "presence_changed":
            (gone.discard if event["present"] else gone.add)(event["who"])
        elif event.get("arrives") and not event["secret"]:
            gone.discard(event["who"])
    return gone


def earlier(world, event):
    return [other for other in story(world) if place(other) < place(event)]


def sheets(events, misfits=None):
    found = {}
    for event in events:
        sheet = found.get(event.get("who"))
        if event["type"] == "character_added":
            found[event["id"]] = {
                "rating": event["rating"],
                "arrows": 0,
                "health": 9,
                "modifier": 0,
                "steps": 0,
                "changes": [],
                "conditions": [],
            }
        elif ("who" in event and sheet is None) or (
            event["type"] == "item_changed" and sheet["arrows"] + event["by"] < 0
        ):
            if misfits is not None:
                misfits.append(event)
        elif event["type"] == "item_changed":
            sheet["arrows"] += event["by"]
        elif event["type"] == "pool_changed":
            sheet["health"] = min(max(sheet["health"] + event.get("by", 9), 0), 9)
        elif event["type"] == "trait_changed":
            sheet["rating"] = game(events).shift(sheet["rating"], event["by"]) if "by" in event else event["to"]
            sheet["changes"] = [*sheet["changes"], event["id"]] if "by" in event else [event["id"]]
        elif event["type"] == "condition_added":
            modifier, steps = game(events).effect(event["by"])
            sheet["modifier"] += modifier
            sheet["steps"] += steps
            sheet["conditions"].append(event["id"])
    return found


def is_idle(before, event):
    """A step that leaves a pool where it was."""
    return event["type"] == "pool_changed" and "by" in event and sheets([*before, event]) == sheets(before)


def stance(world, roll):
    sheet = sheets(earlier(world, roll)).get(roll["who"])
    if sheet is None:
        raise RefusedError
    rating = game(story(world)).shift(sheet["rating"], sheet["steps"])
    return {"rating": rating, "modifier": sheet["modifier"], "uses": sheet["changes"] + sheet["conditions"]}


def arrival(world, roll):
    """Decided afresh whenever a roll is graded."""
    return {"arrives": roll["who"] in away(earlier(world, roll))}


def open_call(events):
    """The newest call that is open. Something secret closes only a secret call."""
    calls = []
    for event in events:
        if event["type"] in ("session_started", "scene", "call"):
            calls = [call for call in calls if event["secret"] and not call["secret"]]
        if event["type"] == "call":
            calls.append(event)
    return calls[-1] if calls else None


def public(world, now):
    """The story as players have it. What is secret is decided by the world `now`."""

    def hidden(id):
        return now[id]["secret"] or ("who" in now[id] and now[now[id]["who"]]["secret"])

    events = [
        {**event, "veiled": any(hidden(id) for id in [*event.get("uses", ()), event.get("call")] if id)}
        for event in story(world)
        if not now[event["id"]]["secret"]
        and not ("who" in event and now[event["who"]]["secret"])
        and not ("roll" in event and hidden(event["roll"]))
    ]
    misfits = []
    sheets(events, misfits)
    return [event for event in events if event not in misfits]


def figures(game, events, who):
    rolls = [event for event in events if event["type"] == "roll" and event["who"] == who]
    graded = [game.outcome(roll) for roll in rolls if not roll.get("veiled")]
    wins = "".join(
        "w" if name in ("critical", "strong_success", "success") else " " for name, auto in graded if not auto
    )
    return len(rolls), dict(Counter(name for name, _ in graded)), max(map(len, wins.split()), default=0)


def check(world):
    events, misfits = story(world), []
    sheets(events, misfits)
    starts = [event["session"] for event in events if not place(event)[1]]
    if misfits or len(starts) != len(set(starts)) or any(event["session"] not in starts for event in events):
        raise RefusedError
    for event in events:
        if "roll" in event and (world[event["roll"]]["void"] or place(world[event["roll"]]) > place(event)):
            raise RefusedError
    if any(event.get("call") and world[event["call"]]["void"] for event in events):
        raise RefusedError


class Model:
    def __init__(self, game):
        start = {"id": 1, "type": "campaign_started", "session": 0, "secret": False, "void": False, "game": game}
        self.world = {1: start}
        self.undos, self.redos = [], []

    def act(self, change):
        """Apply `change` to a copy of the world, and keep that if it differs and hangs together."""
        world = deepcopy(self.world)
        change(world)
        check(world)
        if world == self.world:
            raise RefusedError
        self.undos, self.redos, self.world = [*self.undos, self.world], [], world

    def undo(self):
        self._step(self.undos, self.redos)

    def redo(self):
        self._step(self.redos, self.undos)

    def _step(self, source, other):
        if not source:
            raise RefusedError
        other.append(self.world)
        # What had not been logged by then stays in the log, void, where `restore` can still find it.
        self.world = {id: {**event, "void": True} for id, event in self.world.items()} | source.pop()
