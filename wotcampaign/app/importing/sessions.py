"""Which session each imported roll belongs to.

Players see every session's number and date, so only public rolls open a session, date it, move it or join two
evenings into one. Secret rolls are fitted in afterwards.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from itertools import chain
from operator import attrgetter, itemgetter

from wotcampaign.app.history import History
from wotcampaign.app.importing.rolls import Arrival
from wotcampaign.importers.record import Source
from wotcampaign.text import counted

SLACK = timedelta(days=2)  # by which a sheet's date and the log's may differ, for one session
_SECOND, _NUMBER = itemgetter(0), attrgetter("number")


@dataclass(slots=True, eq=False)
class Session:
    start: datetime
    number: int  # the lowest that it may take, until all are numbered
    was: int | None = None  # None if this import starts it
    arrivals: list[Arrival] = field(default_factory=list)


class Calendar:
    """Puts new sessions among the old by their dates, and then numbers them all."""

    def __init__(self, public: History, now: datetime, gap_hours: float) -> None:
        self.remarks: list[str] = []
        self._public, self._now, self._gap = public, now, gap_hours * 3600
        self._old = [Session(e.time, e.session, e.session) for e in public.story.entries(scope="sessions")]
        self._all, self._by_number = self._old.copy(), {session.number: session for session in self._old}
        # Session 0 is dated by `init`, which says nothing of when the table played.
        self._days: dict[date, Session] = {session.start.date(): session for session in self._old[1:]}
        self._played: list[tuple[float, Session]] = []  # times of public play
        self._named: dict[Source, dict[int, Session]] = defaultdict(dict)  # by each sheet's own numbers

    @property
    def opened(self) -> dict[int, datetime]:
        return {session.number: session.start for session in self._all if session.was is None}

    @property
    def moved(self) -> dict[int, int]:
        return {session.was: session.number for session in self._old if session.was and session.was != session.number}

    def place(self, arrivals: list[Arrival], anchors: Mapping[Source, Mapping[int, int]], by_date: bool) -> None:
        """Give each arrival its session, and sort them into story order.

        `anchors` say which of the log's sessions holds each of a sheet's that was imported before.
        """
        public = [arrival for arrival in arrivals if not arrival.secret]
        for source, known in anchors.items():
            self._named[source] = {own: self._by_number[now] for own, now in known.items() if now in self._by_number}
            self._place_numbered(source, [arrival for arrival in public if arrival.source is source], by_date)
        if any(map(_clock_time, arrivals)):
            logged = (
                (entry.time, self._by_number[entry.session]) for entry in self._public.story.entries(scope="rolls")
            )
            self._note_play(chain(((session.start, session) for session in self._all[1:]), logged))
            self._place_evenings(sorted(filter(_clock_time, public), key=_second))
        if undated := [a for a in public if a.record.session is None and a.record.time is None]:
            last = self._all[-1]
            if last.was is not None and not (last.was and self._public.now.session_open):
                self._all.append(last := Session(self._now, 0))
            last.arrivals += undated
        for before, session in zip([None, *self._all], self._all, strict=False):
            session.number = max(session.number, before.number + 1) if before else 0
            while session.arrivals:
                session.arrivals.pop().session = session.number
        if undated:
            self.remarks.append(
                f"{counted(len(undated), 'roll')} with no session or date went to session {last.number}."
            )
        self._place_secret([arrival for arrival in arrivals if arrival.secret], by_date)
        arrivals.sort(key=_second)
        arrivals.sort(key=attrgetter("session"))

    def _place_numbered(self, source: Source, arrivals: list[Arrival], by_date: bool) -> None:
        """A sheet's numbers are the campaign's, until its dates show that they cannot be."""
        named, groups = self._named[source], defaultdict(list)
        for arrival in arrivals:
            if arrival.record.session is not None:
                groups[arrival.record.session].append(arrival)
        times = {own: [a.record.time for a in group if a.record.time] for own, group in groups.items()}
        dated = sorted(own for own in times if times[own])
        previous, shift, astray = self._all[0], 0, False
        for own in sorted({*groups, *named}):
            if own in named:
                shift, astray = named[own].number - own, False
            else:
                first = min(times[own], default=None)
                # An undated session was no later than the next that has a date.
                last = max(times[dated[later]]) if (later := bisect_left(dated, own)) < len(dated) else None
                astray = astray or bool(by_date and own and not self._fits(own + shift, first, last))
                if astray:
                    named[own] = self._dated(first or last or previous.start, own + shift, previous, join=bool(first))
                else:
                    named[own] = self._numbered(own + shift, first or self._now)
            previous = named[own]
            previous.arrivals += groups[own]

    def _fits(self, number: int, first: datetime | None, last: datetime | None) -> bool:
        """Whether rolls of these dates can have that number, among the sessions that the log has."""
        after = bisect_right(self._old, number, key=_NUMBER)
        too_early = last and after > 1 and last < self._old[after - 1].start - SLACK
        return not too_early and not (first and after < len(self._old) and first > self._old[after].start + SLACK)

    def _numbered(self, number: int, start: datetime) -> Session:
        if number not in self._by_number:
            place = next(at for at in range(len(self._all), 0, -1) if self._all[at - 1].number < number)
            self._all.insert(place, self._by_number.setdefault(number, Session(start, number)))
            self._days[start.date()] = self._all[place]
        return self._by_number[number]

    def _dated(self, start: datetime, number: int = 0, floor: Session | None = None, join: bool = False) -> Session:
        """A new session where its date puts it, though after `floor`; or with `join`, one of the same day."""
        place = len(self._all)
        while place > 1 and self._all[place - 1] is not floor and self._all[place - 1].start > start:
            place -= 1
        if join and floor and (same := self._days.get(start.date())) and self._all.index(same) > self._all.index(floor):
            return same
        self._all.insert(place, session := Session(start, number))
        self._days.setdefault(start.date(), session)
        return session

    def _note_play(self, moments: Iterable[tuple[datetime, Session]]) -> None:
        """A session's first and last moment in each stretch of the gap's length. The rest show no more gaps."""
        arriving = ((a.record.time, session) for session in self._all for a in session.arrivals if a.record.time)
        stretches: dict[tuple[float, Session], tuple[float, float]] = {}
        for at, session in chain(moments, arriving):
            second = at.timestamp()
            first, last = stretches.get(stretch := (second // self._gap, session), (second, second))
            stretches[stretch] = min(first, second), max(last, second)
        self._played += ((second, session) for (_, session), ends in stretches.items() for second in ends)
        self._played.sort(key=_SECOND)

    def _place_evenings(self, arrivals: list[Arrival]) -> None:
        times, start = [at for arrival in arrivals if (at := arrival.record.time)], 0
        for end in range(1, len(times) + 1):
            if end == len(times) or (times[end] - times[end - 1]).total_seconds() >= self._gap:
                sessions = self._sessions_during(times[start], times[end - 1]) or [self._dated(times[start])]
                for at, arrival in zip(times[start:end], arrivals[start:end], strict=True):
                    next((s for s in reversed(sessions) if s.start <= at), sessions[0]).arrivals.append(arrival)
                start = end
        self._note_play(())

    def _sessions_during(self, first: datetime, last: datetime) -> list[Session]:
        """Where either side gives only the day, the same day is the same session."""
        same_day = self._days.get(first.date())
        if (first == last and first.time() == time.min) or (same_day and same_day.start.time() == time.min):
            return [same_day] if same_day else []
        low = bisect_right(self._played, first.timestamp() - self._gap, key=_SECOND)
        high = bisect_left(self._played, last.timestamp() + self._gap, key=_SECOND)
        return sorted({session for _, session in self._played[low:high]}, key=attrgetter("start", "number"))

    def _place_secret(self, arrivals: list[Arrival], by_date: bool) -> None:
        strays, moved = 0, self.moved
        numbers = {source: sorted(named) for source, named in self._named.items()}
        for arrival in arrivals:
            own, at, named = arrival.record.session, arrival.record.time, self._named[arrival.source]
            if own is None and at:
                during = self._sessions_during(at, at)
                last = bisect_right(self._played, at.timestamp(), key=_SECOND) - 1
                session = self._played[max(last, 0)][1] if self._played else self._all[-1]
                session, strays = session if session in during or not during else during[0], strays + (not during)
            elif own is None or own in named:
                session = self._all[-1] if own is None else named[own]
            else:
                below = numbers[arrival.source][: bisect_left(numbers[arrival.source], own)][-1:]
                number = named[below[0]].number + own - below[0] if below else moved.get(own, own)
                place = bisect_right(self._all, number, key=_NUMBER) - 1
                while by_date and at and place > 1 and at < self._all[place].start - SLACK:
                    place -= 1
                session = self._all[place]
                strays += session.number != number
            arrival.session = session.number
        if strays:
            self.remarks.append(
                f"{counted(strays, 'secret roll')} from a session with no public roll went to a session beside it, "
                "since players would see a new one."
            )


def _clock_time(arrival: Arrival) -> datetime | None:
    """The time of a roll that is placed by its time."""
    return arrival.record.time if arrival.record.session is None else None


def _second(arrival: Arrival) -> float:
    """Rolls that are not placed by their time keep the order of their rows."""
    return at.timestamp() if (at := _clock_time(arrival)) else 0
