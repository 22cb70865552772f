"""The state machine: each step is taken on a real file and on the model, and then every view must agree."""

import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from tests.trust import model
from tests.trust.agreement import assert_figures, assert_sheets, expected, name, told
from tests.trust.model import Model, RefusedError
from wotcampaign import Campaign, CampaignError

EVENING = datetime(2026, 3, 1, 19, tzinfo=UTC)
PICK = st.integers(0, 63)  # counts back from the newest candidate, and wraps round
SECRET = st.sampled_from([False, False, True])
LATE = st.none() | PICK | st.tuples(PICK)  # now; at the end of a session; or after an event
DICE = st.sampled_from(["65421", "33221", "66554", "21211", "54443", "11111", "66666"])
DIFFICULTY = st.sampled_from([30, 27, 24, 33, 14, 45])
STEP = st.sampled_from([1, -1, 3, -2])
OPENINGS = ("campaign_started", "session_started")
PREP = ("line_prepared", "line_taken", "line_moved")
CHANGES = ("trait_changed", "item_changed", "condition_added")


def change_text(game, event):
    if event["type"] == "condition_added":
        modifier, steps = game.effect(event["by"])
        return f"Curse{event['id']}x={modifier or f'{steps:+}tier'}"
    what = "Arrows" if event["type"] == "item_changed" else game.trait
    return f"{what}+={event['by']}" if "by" in event else f"{what}={event['to']}"


class Table(RuleBasedStateMachine):
    def __init__(self, game):
        super().__init__()
        self.game = model.GAMES[game]
        self.folder = TemporaryDirectory()
        self.path = Path(self.folder.name, "mist.wot")
        Campaign.create(self.path, "Mist", self.game.rules, when=EVENING).close()
        self.campaign, self.other = self.connect(), self.connect()
        self.model, self.seen = Model(game), {}

    def connect(self):
        campaign = Campaign.open(self.path)
        campaign.clock = lambda: EVENING
        return campaign

    def teardown(self):
        self.campaign.close()
        self.other.close()
        self.folder.cleanup()

    def pick(self, number, *types, void=False):
        found = [e for e in self.model.world.values() if e["void"] == void and (not types or e["type"] in types)]
        return sorted(found, key=lambda event: -event["id"])[number % len(found)] if found else None

    def session(self, late):
        if late is None:
            return model.story(self.model.world)[-1]["session"]
        return (self.pick(*late) if isinstance(late, tuple) else self.pick(late, *OPENINGS))["session"]

    def where(self, event, late):
        """The options that put an event there."""
        if not isinstance(late, tuple):
            return {"session": None if late is None else event["session"]}
        event["place"] = model.just_after(self.model.world, self.pick(*late), queue=True)
        return {"after": self.pick(*late)["id"]}

    def both(self, on_model, on_file):
        """The model says whether a step is allowed, and the product must agree."""
        before = self.campaign.last_id()
        try:
            on_model()
        except RefusedError:
            try:
                on_file()
            except CampaignError:
                assert self.campaign.last_id() == before
            else:
                raise AssertionError("It should have been refused") from None
        else:
            on_file()
            self.seen[self.campaign.last_id()] = self.model.world

    def act(self, change, on_file):
        self.both(lambda: self.model.act(change), on_file)

    def new(self, type, session, secret=False, **fields):
        id = self.campaign.last_id() + 1
        return {"id": id, "type": type, "session": session, "secret": secret, "void": False, **fields}

    def add(self, event, command, *arguments, late=None, **options):
        options |= {"secret": event["secret"]} | self.where(event, late)
        self.act(lambda world: world.update({event["id"]: event}), lambda: command(*arguments, **options))

    @initialize()
    def an_evening_so_far(self):
        for secret in (False, False, True):
            self.add_character(12, secret, None)
        self.start_session(1)
        self.call(30, False, None)
        for who in (1, 2):
            self.change(who, "trait_changed", 1, False, who == 1, None)
            self.change(who, "item_changed", 3, False, False, None)
            self.roll(who, "65421", None, False, None)
        self.start_session(1)
        self.call(27, True, None)
        self.roll(2, "33221", None, False, None)

    @rule(gap=st.sampled_from([1, 2]))
    def start_session(self, gap):
        event = self.new("session_started", self.session(None) + gap)
        self.act(
            lambda world: world.update({event["id"]: event}),
            lambda: self.campaign.start_session(number=event["session"]),
        )

    @rule(rating=st.integers(8, 16), secret=SECRET, late=LATE)
    def add_character(self, rating, secret, late):
        rating = self.game.rating(rating)
        event = self.new("character_added", self.session(late), secret, rating=rating)
        self.add(
            event, self.campaign.add_character, name(event["id"]), {self.game.trait: rating, "Health": "9/9"}, late=late
        )

    @rule(who=PICK, type=st.sampled_from(CHANGES), by=STEP, outright=st.booleans(), secret=SECRET, late=LATE)
    def change(self, who, type, by, outright, secret, late):
        if character := self.pick(who, "character_added"):
            value = {"to": self.game.rating(12 + by)} if outright and type == "trait_changed" else {"by": by}
            event = self.new(type, self.session(late), secret, who=character["id"], **value)
            commands = (self.campaign.set_traits, self.campaign.set_items, self.campaign.set_conditions)
            self.add(
                event, commands[CHANGES.index(type)], name(character["id"]), change_text(self.game, event), late=late
            )

    @rule(who=PICK, by=st.none() | STEP, secret=SECRET, late=LATE)
    def wound_or_rest(self, who, by, secret, late):
        if character := self.pick(who, "character_added"):
            event = self.new(
                "pool_changed", self.session(late), secret, who=character["id"], **{"by": by} if by else {}
            )
            text = f"Health+={by}" if by else "Health=max"
            self.add(event, self.campaign.set_pools, name(character["id"]), text, late=late)

    @rule(who=PICK, present=st.booleans(), late=LATE)
    def come_or_go(self, who, present, late):
        def change(world):
            before = model.earlier(world, event)
            known = [each for each in model.public(world, world) if model.place(each) < model.place(event)]
            if (event["who"] not in model.away(known if event["who"] in model.sheets(known) else before)) == present:
                raise RefusedError
            world[event["id"]] = event

        if character := self.pick(who, "character_added"):
            event = self.new("presence_changed", self.session(late), who=character["id"], present=present)
            where, command = self.where(event, late), (self.campaign.leave_session, self.campaign.join_session)[present]
            self.act(change, lambda: command(name(character["id"]), **where))

    @rule(number=PICK, type=st.sampled_from(["boon", "thread_opened"]), secret=SECRET, late=LATE)
    def follow_a_roll(self, number, type, secret, late):
        if roll := self.pick(number, "roll"):
            event = self.new(type, self.session(late), secret, roll=roll["id"])
            self.add(
                event, self.campaign.boon if type == "boon" else self.campaign.cost, "So", roll=roll["id"], late=late
            )

    @rule(secret=SECRET)
    def prepare(self, secret):
        event = self.new("line_prepared", self.session(None), True, hidden=secret)
        self.act(
            lambda world: world.update({event["id"]: event}),
            lambda: self.campaign.add_prep("note Stair", secret=secret),
        )

    @rule(number=PICK, what=st.sampled_from(["play", "drop", "move"]))
    def use_the_prep(self, number, what):
        if not (lines := model.prep(self.model.world)) or (what == "move" and not number % len(lines)):
            return
        line, (first, *_) = lines[number % len(lines)], self.campaign.list_prep()
        typed = self.campaign.list_prep()[number % len(lines)].number
        events = [
            self.new(
                "line_moved" if what == "move" else "line_taken", self.session(None), True, line=line, before=lines[0]
            )
        ]
        if what == "play":
            note = self.new("note", self.session(None), self.model.world[line]["hidden"], played=True)
            events.append(note | {"id": note["id"] + 1})
        command = getattr(self.campaign, f"{what}_prep")
        self.act(
            lambda world: world.update({event["id"]: event for event in events}),
            lambda: command(typed, *[first.number] * (what == "move")),
        )

    @rule(difficulty=DIFFICULTY, secret=SECRET, late=LATE)
    def call(self, difficulty, secret, late):
        difficulty = self.game.difficulty(difficulty)
        event = self.new("call", self.session(late), secret, difficulty=difficulty)
        self.add(event, self.campaign.call, self.game.trait, difficulty, late=late)

    @rule(type=st.sampled_from(["note", "scene"]), secret=SECRET, late=LATE)
    def narrate(self, type, secret, late):
        self.add(self.new(type, self.session(late), secret), getattr(self.campaign, type), "The tower", late=late)

    @rule(who=PICK, dice=DICE, difficulty=st.none() | DIFFICULTY, secret=SECRET, late=LATE)
    def roll(self, who, dice, difficulty, secret, late):
        def change(world):
            call = None if difficulty else model.open_call(model.earlier(world, roll))
            if not (against := difficulty or (call["difficulty"] if call else self.game.default_difficulty)):
                raise RefusedError
            world[roll["id"]] = roll | model.stance(world, roll) | model.arrival(world, roll)
            world[roll["id"]] |= {"difficulty": against, "call": call and call["id"]}

        difficulty = difficulty and self.game.difficulty(difficulty)
        if character := self.pick(who, "character_added"):
            roll = self.new("roll", self.session(late), secret, who=character["id"], dice=list(map(int, dice)))
            given = {"dice": dice, "secret": secret, "session": roll["session"]} | self.where(roll, late)
            self.act(change, lambda: self.campaign.roll(name(roll["who"]), self.game.trait, difficulty, **given))

    @rule(times=st.integers(1, 3))
    def undo(self, times):
        for _ in range(times):
            self.both(self.model.undo, self.campaign.undo)

    @rule(times=st.integers(1, 2))
    def undo_and_redo(self, times):
        self.undo(times)
        for _ in range(2):
            self.both(self.model.redo, self.campaign.redo)

    @rule(picks=st.lists(PICK, min_size=1, max_size=2))
    def void(self, picks):
        if ids := {self.pick(number)["id"] for number in picks} - {1}:
            self.act(lambda world: [world[id].update(void=True) for id in ids], lambda: self.campaign.void(*ids))

    @rule(number=PICK)
    def restore(self, number):
        def change(world):
            event = world[struck["id"]]
            event["void"] = False
            if event.get("call") and event["difficulty"] != world[event["call"]]["difficulty"]:
                event |= model.arrival(world, event)
                event["difficulty"] = world[event["call"]]["difficulty"]

        if struck := self.pick(number, void=True):
            self.act(change, lambda: self.campaign.restore(struck["id"]))

    @rule(number=PICK)
    def hide_or_reveal(self, number):
        if (event := self.pick(number))["type"] not in (*OPENINGS, *PREP, "presence_changed"):
            command = self.campaign.reveal if event["secret"] else self.campaign.hide
            self.act(lambda world: world[event["id"]].update(secret=not event["secret"]), lambda: command(event["id"]))

    @rule(number=PICK, dice=DICE, who=st.none() | PICK)
    def amend_roll(self, number, dice, who):
        def change(world):
            roll = world[old["id"]]
            roll["dice"] = list(map(int, dice))
            if who is not None:
                roll["who"] = character
                roll |= model.stance(world, roll)
            roll |= model.arrival(world, roll)

        if (old := self.pick(number, "roll")) and old["dice"] != list(map(int, dice)):
            character = None if who is None else self.pick(who, "character_added")["id"]
            self.act(change, lambda: self.campaign.amend(old["id"], dice=dice, character=character and name(character)))

    @rule(number=PICK, difficulty=DIFFICULTY)
    def amend_call(self, number, difficulty):
        def change(world):
            for event in model.story(world):
                if call["id"] in (event["id"], event.get("call")) and event["difficulty"] != difficulty:
                    event |= {"difficulty": difficulty} | (model.arrival(world, event) if "who" in event else {})

        difficulty = self.game.difficulty(difficulty)
        if call := self.pick(number, "call"):
            self.act(change, lambda: self.campaign.amend(call["id"], difficulty=difficulty))

    @rule(number=PICK, by=STEP, regrade=st.booleans())
    def amend_change(self, number, by, regrade):
        def change(world):
            world[new["id"]] = new
            for roll in (event for event in model.story(world) if regrade and event["type"] == "roll"):
                if new["id"] in roll["uses"] or (roll["who"] == new["who"] and model.place(roll) > model.place(new)):
                    roll |= model.stance(world, roll)

        if (old := self.pick(number, *CHANGES)) and old.get("by", by) != by:
            new = {**old, "by": by}
            self.act(
                change, lambda: self.campaign.amend(old["id"], values=[change_text(self.game, new)], regrade=regrade)
            )

    @rule(number=PICK, to=PICK)
    def move(self, number, to):
        def change(world):
            for event in model.story(world):
                if moved["id"] in (event["id"], event.get("call")) and event["session"] == moved["session"]:
                    event |= {"session": session, "place": event["id"]} if session != event["session"] else {}

        if (moved := self.pick(number))["type"] not in (*OPENINGS, *PREP):
            session = self.session(to)
            self.act(change, lambda: self.campaign.amend(moved["id"], session=session))

    @rule(numbers=st.lists(PICK, min_size=1, max_size=2), to=PICK)
    def move_after(self, numbers, to):
        def change(world):
            calls = {(id, world[id]["session"]) for id in ids}
            moving = [e for e in model.story(world) if e["id"] in ids or (e.get("call"), e["session"]) in calls]
            if (last := world[anchor]) in moving:
                raise RefusedError
            for event in moving:
                last = event | {
                    "place": model.just_after(self.model.world | {0: last}, last),
                    "session": last["session"],
                }
                event |= last

        anchor = self.pick(to)["id"]
        if ids := {event["id"] for event in map(self.pick, numbers) if event["type"] not in (*OPENINGS, *PREP)}:
            self.act(change, lambda: self.campaign.amend(*ids, after=anchor))

    @rule(number=PICK)
    def split(self, number):
        def change(world):
            sessions = {event["session"] for event in model.story(world)}
            gap = next(n for n in range(first["session"], 1000) if n not in sessions)
            later = [e for e in world.values() if model.place(e) >= model.place(first) and e["session"] < gap]
            later = [event for event in later if not (event["void"] and event["type"] in OPENINGS)]
            for event in later:
                event["session"] += 1
            opening = self.new("session_started", first["session"] + 1)
            opening["id"] += len(later)
            opening["absent"] = model.away(model.earlier(self.model.world, first))
            world[opening["id"]] = opening

        if (first := self.pick(number))["type"] not in OPENINGS:
            self.act(change, lambda: self.campaign.split_session(first["id"]))

    @rule()
    def pass_to_another_process(self):
        self.campaign, self.other = self.other, self.campaign

    @rule(rebuild=st.booleans())
    def reopen(self, rebuild):
        self.campaign.close()
        self.campaign = self.connect()
        assert self.campaign.verify() == self.campaign.last_id()
        if rebuild:
            self.campaign.rebuild()

    @rule(number=PICK, players=st.booleans())
    def ask_about_the_past(self, number, players):
        for id in list(self.seen)[number % 4 :: 4]:
            assert_sheets(self.campaign.state(at=id, players=players), self.story(players, self.seen[id]))
        session = self.session(number)
        events = [event for event in self.story(players) if event["session"] <= session]
        assert_sheets(self.campaign.state(session=session, players=players), events)
        tonight = [event for event in events if event["session"] == session]
        assert_figures(self.campaign.stats(session, players=players), tonight, events)
        found = [(moment.session, moment.type) for moment in self.campaign.search("tower", players=players)]
        assert found == [
            (e["session"], e["type"])
            for e in self.story(players)
            if e["type"] in ("note", "scene") and "played" not in e
        ]

    def story(self, players, world=None):
        world = world or self.model.world
        return model.public(world, self.model.world) if players else model.story(world)

    @invariant()
    def every_view_agrees(self):
        for players in (False, True):
            events = self.story(players)
            assert list(map(told, self.campaign.log(players=players))) == [
                expected(self.game, event, players, self.model.world)
                for at, event in enumerate(events)
                if event["type"] not in PREP and not (players and model.is_idle(events[:at], event))
            ]
            assert_sheets(self.campaign.state(players=players), events)
            assert_figures(self.campaign.stats(players=players), events, events)
        assert [line.origin for line in self.campaign.list_prep()] == model.prep(self.model.world)
        with closing(sqlite3.connect(self.path)) as file:
            rows = file.execute("SELECT id, session, character_id, outcome FROM rolls ORDER BY id").fetchall()
        rolls = sorted((event for event in self.story(False) if event["type"] == "roll"), key=lambda roll: roll["id"])
        assert rows == [(roll["id"], roll["session"], roll["who"], self.game.outcome(roll)[0]) for roll in rolls]
