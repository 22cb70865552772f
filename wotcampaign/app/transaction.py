"""What a command is handed, and what it hands back."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import wraps
from itertools import chain
from random import Random
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeVar

from wotcampaign.app.attempts import Chances, ContestOdds
from wotcampaign.app.history import History
from wotcampaign.campaign.corrections import Problem
from wotcampaign.campaign.events import Entry, Event
from wotcampaign.campaign.names import Names
from wotcampaign.campaign.places import Position, between, end_of, next_id, start_of
from wotcampaign.campaign.rolls import Roll
from wotcampaign.campaign.sessions import check_playing
from wotcampaign.campaign.sheets import Character, Sheets
from wotcampaign.campaign.telling import Moment
from wotcampaign.dice import COUNT
from wotcampaign.errors import Advice, CampaignError, Remedy, UsageError
from wotcampaign.rules.resolution import Throw
from wotcampaign.store.action import Action
from wotcampaign.store.story import Story
from wotcampaign.text import counted, first_few, one_line

P = ParamSpec("P")
R = TypeVar("R")
Revision = tuple[Entry, Entry]  # an origin's latest version, and the next
MOST_LISTED = 20


def listing(heading: str, lines: Iterable[str], count: int) -> str:
    return "\n  ".join([heading, *first_few(lines, count, MOST_LISTED)])


class StrandedError(CampaignError):
    def __init__(self, message: str, bystanders: list[int]) -> None:
        """`bystanders` are the stranded events that the correction itself left alone."""
        them, self.bystanders = "them" if bystanders[1:] else "it", bystanders
        ways = f"Amend {them} first.", Remedy(f"void {them}", f"void {' '.join(map(str, bystanders))}")
        super().__init__(message, *(ways if bystanders else ["Restore or move what it needs first."]))


class Receipt(NamedTuple):
    """What a command logged, and anything that the GM should know about it."""

    moments: list[Moment]
    advice: tuple[Advice, ...] = ()
    heading: str = ""  # what a correction did to the moments: "Undid", "Voided"
    odds: Chances | ContestOdds | None = None  # after a call or a contest
    repeated: bool = False  # it is an earlier command's, whose key was sent again

    @property
    def moment(self) -> Moment:
        return self.moments[0]

    @property
    def remarks(self) -> tuple[str, ...]:
        return self.worded()

    def advised(self, *advice: Advice) -> "Receipt":
        return self._replace(advice=(*self.advice, *advice))

    def worded(self, program: str = "") -> tuple[str, ...]:
        """For a terminal: a line for each sentence, with its remedies."""
        lines: list[str] = []
        for part in self.advice:
            lines.append(part if isinstance(part, str) else f"{lines.pop()} {part.typed(program)}")
        return tuple(lines)

    def json(self) -> dict[str, Any]:
        """The first moment, as `log` gives it, with all of them under "events"."""
        events = [moment.json() for moment in self.moments]
        odds = {} if self.odds is None else {"odds": self.odds.brief()}
        return {**(events[0] if events else {}), "events": events, "remarks": list(self.remarks), **odds}

    @classmethod
    def of(cls, receipts: Iterable["Receipt"]) -> "Receipt":
        """One for several commands."""
        receipts = list(receipts)
        advice = dict.fromkeys(part for receipt in receipts for part in receipt.advice)
        return cls([moment for receipt in receipts for moment in receipt.moments], tuple(advice))


class Transaction:
    """One action in the making: everything that it reads is up to date with everything that it has recorded."""

    def __init__(self, action: Action, random: Random, logged: int | None = None) -> None:
        self.action, self._random = action, random
        self.logged = logged or action.last_id  # the last event that is in the log for good
        self.spoiled = False  # a command failed after recording something, and its caller carried on
        # Where commands read and write, and for whose eyes. `places.adds` sets both.
        self.cursor: int | Position | None = None  # the end of a session, a place in one, or the end of the story
        self.secret = False

    def history(self, players: bool = False) -> History:
        self.action.flush()
        return self._but_for_rolls(players)

    @property
    def sheets(self) -> Sheets:
        """The sheets that a new event meets. Read them only."""
        return self._but_for_rolls().after(self.cursor)

    @property
    def public(self) -> Sheets:
        return self._but_for_rolls(players=True).after(self.cursor)

    @property
    def names(self) -> Names:
        return self._but_for_rolls().names(self.cursor, self.secret)

    @property
    def reach(self) -> Position:
        """How far the story has got where a new event lands."""
        return self.cursor if isinstance(self.cursor, tuple) else end_of(self.sheets.session)

    @property
    def party(self) -> list[Character]:
        """The party as players know it: leaving out someone who died in secret would tell them."""
        characters = self.sheets.characters
        return [characters[member.id] for member in self.public.party]

    def character(self, sheets: Sheets, name: str) -> Character:
        return self._but_for_rolls().character(sheets, name)

    def cast(self) -> list[str]:
        return self._but_for_rolls().cast()

    def is_veiled(self, roll: Roll) -> bool:
        return self._but_for_rolls().story.redactor.is_veiled(roll)

    def require_play(self) -> None:
        """A roll or a call needs a session in progress, unless it is put somewhere."""
        if self.cursor is None:
            history = self._but_for_rolls()
            number = history.now.session
            waiting = (entry for entry in reversed(self.action.pending) if entry.session == number)
            logged = history.story.backwards(start_of(number), end_of(number))
            # What is dated before the session began was imported or typed up, and says nothing of tonight.
            began = history.opening(number).at
            check_playing(history.now, self.action.time, (e for e in chain(waiting, logged) if e.at >= began))

    def throw(self) -> Throw:
        return Throw("rolled", tuple(self._random.randint(1, 6) for _ in range(COUNT)))

    def log(self, *events: Event) -> Receipt:
        return self.receipt([self.record(event) for event in events])

    def record(self, event: Event, secret: bool | None = None) -> Entry:
        secret = (self.secret if secret is None else secret) or event.backstage
        if secret and not event.can_be_secret:
            raise UsageError("Sessions, arrivals and house rules cannot be secret.")
        if not isinstance(self.cursor, tuple):
            return self.action.record(event, self.sheets.session, secret)
        self.cursor = session, place = self.place_after(self.cursor, event)
        return self.action.record(event, session, secret, place=place)

    def place_after(self, position: Position, event: Event, share: int = 64) -> Position:
        """A free one, straight after. It takes a small share of the room, since more often follows."""
        _, high = min(self.history().story.put_after(position), default=next_id(position))
        return position[0], between(position[1], high, f"{self.action.tip}{self.action.time}{event}", share)

    def receipt(self, entries: list[Entry]) -> Receipt:
        only_rolls = all(isinstance(entry.event, Roll) for entry in entries)
        return Receipt((self._but_for_rolls() if only_rolls else self.history()).told(entries))

    def once(self, key: str | None, command: Callable[[], Receipt]) -> Receipt:
        """Run a command, unless one has been logged under this key: a retry lands only once."""
        if not key:
            return command()
        if logged := self.history().story.log.keyed(key):
            then = self.history().at(logged[0])
            first = then.story.log.version(logged[0])
            moments = [] if first.id != first.origin else then.told([first])
            return Receipt(moments, heading="Already logged", repeated=True)
        self.action.key = key
        try:
            return command()
        finally:
            self.action.key = None

    @contextmanager
    def rehearsal(self) -> Iterator["Transaction"]:
        """A transaction that starts from this one, and leaves no trace."""
        self.settle()
        projections = self.action.projections
        try:
            with projections.log.database.rehearsal():
                yield Transaction(Action(projections, "rehearsal", self.action.time), Random(0), self.logged)
        finally:
            projections.forget()
            projections.catch_up()

    def settle(self) -> None:
        self.action.flush()
        self.refuse(self.action.projections.settle())

    def refuse(self, problems: list[Problem]) -> None:
        if not problems:
            return
        # The entries are told as they stood before this action, when they still made sense.
        projections = self.action.projections
        past = History(projections, Story(projections.log, self.action.id - 1))
        lines, bystanders = [], []
        for entry, why in problems[:MOST_LISTED]:
            was = past.story.find(entry.origin) if entry.origin < self.action.id else None
            told = past.told([was]) if was and not was.void else []
            bystanders += [entry.origin] if entry == was else []
            words = one_line(told[0].text, 70) if told else entry.event.type
            lines.append(f"#{entry.origin} {words}: {why}")
        message = listing(f"That would strand {counted(len(problems), 'event')}:", lines, len(problems))
        raise StrandedError(message, bystanders)

    def _but_for_rolls(self, players: bool = False) -> History:
        """Rolls and notes change no sheet, so many can wait in one batch while the sheets are read."""
        if self.action.sheets_pending:
            self.action.flush()
        return History(self.action.projections, self.action.projections.stories[players])


Command = Callable[Concatenate[Transaction, P], R]


def verb(name: str) -> Callable[[Command[P, R]], Command[P, R]]:
    """What the log and `undo` call the action that this command begins."""

    def named(command: Command[P, R]) -> Command[P, R]:
        @wraps(command)
        def run(tx: Transaction, /, *arguments: P.args, **options: P.kwargs) -> R:
            tx.action.verb = tx.action.verb or name
            return command(tx, *arguments, **options)

        return run

    return named
