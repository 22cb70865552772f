"""What each seat shows at one moment, as pieces of HTML."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from functools import cache, cached_property, lru_cache
from typing import Any, NamedTuple

from jinja2 import Template
from markupsafe import Markup

from wotcampaign.app.file import CampaignFile
from wotcampaign.app.live import Answer, Offer, Snapshot, Turn, Turns, snapshot
from wotcampaign.campaign.calls import answered_call
from wotcampaign.campaign.facts import Change, changes, facts
from wotcampaign.campaign.sheets import Character, OpenCall, Pool, Sheets
from wotcampaign.campaign.telling import Moment
from wotcampaign.errors import worded
from wotcampaign.reports.templates import builtin
from wotcampaign.rules.ruleset import Ruleset
from wotcampaign.text import name_key
from wotcampaign.web.seats import Seat, Seats

THREADS = 12  # the newest; the rest are a page away
FOES = 8  # the newest NPCs, at hand by the call; the rest are with the party


class Screen(NamedTuple):
    regions: dict[str, Markup]  # by the id of the element that holds each
    feed: dict[bytes, Markup]  # newest first


class Member(NamedTuple):
    """A character as the GM sees them."""

    who: Character
    untold: tuple[Change, ...] | None  # how the truth differs from the players' sheet; None if they know of no such one
    away: bool | None  # None where nobody comes or goes


class Place(NamedTuple):
    """All that the top of a player's screen is drawn from."""

    who: Character
    ruleset: Ruleset
    session: int
    in_play: bool
    call: OpenCall | None
    label: str  # of the call, or else of the difficulty that needs none
    offers: list[Offer]
    answer: Answer | None
    turn: Turn
    own_roll: Moment | None
    last_roll: Moment | None  # anyone's
    off: frozenset[str]


class Screens:
    """The table at one length of the log. Players' screens are drawn from `public` and from nothing else."""

    def __init__(self, file: CampaignFile, seats: Seats, off: frozenset[str], earlier: "Screens | None" = None) -> None:
        self._file, self.off = file, off
        self._kept: dict[Hashable, tuple[tuple[Any, ...], Markup]] = earlier._kept if earlier else {}
        # Read first: if a write slips in, all this is merely drawn again.
        self.tip, self.replacements, self.tokens = file.log.tip(), list(file.replacements), seats.tokens()
        self.public, self._turns = snapshot(history := file.history(players=True)), Turns(history)
        self.seats, self._known = seats.open(history), history.now.copy()
        # A seat holds its character's id, and the players' sheets do not. They are in the same order.
        players = (seat for seat in self.seats.values() if seat.character)
        self._sheets = dict(zip(players, self.public.sheets.characters.values(), strict=True))
        self._drawn: dict[Seat, Screen] = {}

    def of(self, seat: Seat) -> Screen:
        if seat not in self._drawn:
            draw = {"gm": self._gm, "table": self._table, "player": self._player}[seat.role]
            self._drawn[seat] = draw(seat)
        return self._drawn[seat]

    @cached_property
    def _shared(self) -> Screen:
        return _common(self.public)

    def _table(self, seat: Seat) -> Screen:
        draw, now = macros("table"), self.public
        calls = [(call, self._rows(now, call)) for call in now.sheets.calls if now.sheets.session_open]
        party = Markup().join(self._unless_same(draw.member, who.id, who) for who in now.sheets.party)
        return self._with(self._shared, stage=draw.stage(now, calls), party=draw.party(party))

    def _player(self, seat: Seat) -> Screen:
        draw, who = macros("player"), self._sheets[seat]
        stage = self._unless_same(draw.stage, seat.key, self._place(seat))
        return self._with(self._shared, stage=stage, sheet=self._unless_same(draw.own_sheet, seat.key, who, self.off))

    def _place(self, seat: Seat) -> Place:
        now, who, turn = self.public, self._sheets[seat], self._turns.of(seat.character or 0)
        sheets, rolls = now.sheets, [moment for moment in reversed(now.feed.values()) if moment.roll]
        call = next(iter(sheets.calls), None)
        offers = now.attempts(who, call)
        return Place(
            who=who,
            ruleset=sheets.ruleset,
            session=sheets.session,
            in_play=sheets.session_open,
            call=call,
            label=now.label(call) if call else sheets.difficulty_label(offers[0].difficulty) if offers else "",
            offers=offers,
            answer=now.answer(who, call) if call else None,
            turn=turn._replace(last=None),
            own_roll=next((moment for moment in rolls if turn.last and moment.character == who.name), None),
            last_roll=None if call else next(iter(rolls), None),
            off=self.off,
        )

    def _gm(self, seat: Seat) -> Screen:
        draw, desk, now = macros("gm"), macros("desk"), snapshot(self._file.history())
        sheets, known = now.sheets, self._known
        active = [each for each in members(sheets, known) if each.who.status == "active"]
        calls = [(call, self._gm_rows(now, call, active)) for call in reversed(sheets.calls) if sheets.session_open]
        foes = _foe_pools(active) if sheets.session and sheets.session_open else []
        cards = (self._unless_same(macros("sheets").member, each.who.id, each) for each in active)
        words = sheets.ruleset, [*known.trait_names().values()], sheets.difficulties
        names = [(each.who.name, each.who.npc) for each in active]
        threads = [(thread, thread.origin not in known.threads) for thread in sheets.threads.values()]
        return self._with(
            _common(now, known),
            tools=draw.tools(self.tip[0], self._not_theirs(seat), self._file.log.next_redo() is not None),
            notice=draw.notice([worded(news, "wot") for news in self.replacements if len(news) > 1][-3:]),
            stage=draw.stage(now, calls),
            foes=self._unless_same(macros("sheets").foe_pools, 0, foes),
            desk=self._unless_same(desk.desk, 0, sheets.session, sheets.session_open, names, *words),
            prep=self._unless_same(desk.prep, 0, [*sheets.prep.values()]),
            threads=self._unless_same(desk.threads, 0, threads[-THREADS:], len(threads)),
            ending=desk.ending(sheets.session_open and sheets.session),
            party=draw.party(Markup().join(cards)),
        )

    def _rows(self, now: Snapshot, call: OpenCall) -> Markup:
        rows = enumerate(_standings(now, call, now.sheets.party))
        return Markup().join(self._unless_same(macros("table").row, place, *row) for place, row in rows)

    def _gm_rows(self, now: Snapshot, call: OpenCall, active: list[Member]) -> Markup:
        """With the NPCs who have the trait. Of two calls for one trait, a roll answers only the newer."""
        can_roll = bool(call.trait) and answered_call(now.sheets, call.trait) == call
        foes = [who for who, *_ in active if can_roll and who.npc and name_key(call.trait or "") in who.traits]
        unknown = {each.who.name for each in active if each.untold is None}
        return Markup().join(
            self._unless_same(macros("gm").row, (call.secret, place), *row, can_roll, row[0] in unknown)
            for place, row in enumerate(_standings(now, call, now.sheets.party + foes[-FOES:]))
        )

    def _unless_same(self, draw: Callable[..., Markup], key: Hashable, *values: Any) -> Markup:
        """A write changes one row or one sheet, and a long campaign has many."""
        if (kept := self._kept.get((draw, key))) is None or kept[0] != values:
            kept = self._kept[draw, key] = values, draw(*values)
        return kept[1]

    def _not_theirs(self, seat: Seat) -> str | None:
        """Words for what Undo would take back, if it was logged from somewhere else."""
        action, history = self._file.log.next_undo(), self._file.history()
        if action is None or ((row := history.row(action)).key or "").startswith(seat.signature):
            return None
        told = [] if row.void else history.told([history.story.log.version(action)])
        return told[0].text if told else "The last change"

    @staticmethod
    def _with(screen: Screen, **regions: Markup) -> Screen:
        return screen._replace(regions=screen.regions | regions)


def members(sheets: Sheets, known: Sheets) -> Iterator[Member]:
    """The players' characters, then the NPCs."""
    for who in sorted(sheets.characters.values(), key=lambda who: who.npc):
        seen = known.characters.get(who.id)
        untold = None if seen is None else () if who.npc or seen == who else changes(facts(seen), facts(who))
        comes = sheets.session and sheets.session_open and seen and not who.npc
        yield Member(who, untold, who.id in known.absent if comes else None)


def template(name: str) -> Template:
    return builtin().get_template(f"live/{name}.j2")


@cache
def macros(name: str) -> Any:
    return template(f"parts/{name}.html").module


def _standings(now: Snapshot, call: OpenCall, rollers: list[Character]) -> Iterator[tuple[Any, ...]]:
    """Each roller, with their odds until they have rolled; then anyone else who has answered."""
    asked, answers = {who.name: who for who in rollers}, now.answers[call.secret]
    for name in asked | answers:
        answer = answers.get(name)
        offered = now.attempts(asked[name], call) if call.trait and name in asked and not answer else []
        yield name, call.trait, answer, next(iter(offered), None), now.sheets.ruleset


def _foe_pools(active: list[Member]) -> list[tuple[str, Pool, bool]]:
    return [
        (who.name, pool, untold is None)
        for who, untold, _ in active
        if who.npc and (pool := next((pool for pool in who.pools.values() if pool.maximum), None))
    ][-FOES:]


def _common(now: Snapshot, known: Sheets | None = None) -> Screen:
    """For the GM, `known` is the sheets as the players know them."""
    draw, feed, omens, gm = macros("common"), {}, Counter[str](), known is not None
    for key, moment in now.feed.items():
        omen = ""
        if moment.roll and moment.roll.omen:  # a name that outlasts a star, an undo or a lost connection
            omens[omen := f"{moment.roll.omen.key} {moment.stamp[0]}"] += 1
            omen += f" {omens[omen]}"
        feed[key] = _item(moment, gm, omen)
    regions = {"heading": draw.heading(now.sheets, known), "earlier": draw.earlier(now, gm)}
    return Screen(regions, dict(reversed(feed.items())))


@lru_cache(maxsize=256)
def _item(moment: Moment, gm: bool, omen: str) -> Markup:
    """Of all the moments on a screen, a write usually changes one."""
    return Markup(macros("gm").item(moment) if gm else macros("common").item(moment, omen))
