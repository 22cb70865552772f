"""Which session each imported roll belongs to.

Players see every session's number and date, so only public rolls open a session, date it or join two evenings
into one. Secret rolls are fitted in afterwards.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, date, datetime, time
from itertools import chain

from wotcampaign.app.history import History
from wotcampaign.app.importing.rolls import Arrival
from wotcampaign.text import counted, listed

Dated = tuple[datetime, Arrival]
_LONG_AGO = datetime.fromtimestamp(0, UTC)  # rolls that are not placed by their time keep the order of their rows


class Calendar:
    def __init__(self, public: History, now: datetime, gap_hours: float) -> None:
        self.opened: dict[int, datetime] = {}  # the sessions that this import starts
        self.remarks: list[str] = []
        self._public, self._now, self._gap = public, now, gap_hours * 3600
        self._starts = {entry.session: entry.time for entry in public.story.entries(scope="sessions")}
        self._latest = max(self._starts)
        self._days: dict[date, int] = {}
        self._played: list[tuple[float, int]] = []  # times of public play, each with its session

    def place(self, arrivals: list[Arrival]) -> None:
        """Give each arrival its session, and sort them into story order."""
        public = [arrival for arrival in arrivals if not arrival.secret]
        self._place_numbered([arrival for arrival in public if arrival.record.session is not None])
        if any(_clock_time(arrival) for arrival in arrivals):
            self._survey([arrival for arrival in public if arrival.record.session is not None])
            self._place_evenings(
                sorted(((at, a) for a in public if (at := _clock_time(a))), key=lambda dated: dated[0])
            )
        self._place_undated([a for a in public if a.record.session is None and a.record.time is None])
        self._place_secret([arrival for arrival in arrivals if arrival.secret])
        arrivals.sort(key=lambda arrival: (_clock_time(arrival) or _LONG_AGO).timestamp())
        arrivals.sort(key=lambda arrival: arrival.session)

    def _open(self, session: int, start: datetime) -> int:
        self.opened[session] = self._starts[session] = start
        self._latest = max(self._latest, session)
        return session

    def _place_numbered(self, arrivals: list[Arrival]) -> None:
        for arrival in arrivals:
            arrival.session = session = arrival.record.session or 0
            start = arrival.record.time or self._now
            if session not in self._starts or (session in self.opened and start < self.opened[session]):
                self._open(session, start)

    def _survey(self, numbered: list[Arrival]) -> None:
        """When the table has played. Session 0 is dated by `init`, which says nothing of that."""
        starts = [(start, session) for session, start in sorted(self._starts.items()) if session]
        logged = ((entry.time, entry.session) for entry in self._public.story.entries(scope="rolls"))
        arriving = ((arrival.record.time, arrival.session) for arrival in numbered if arrival.record.time)
        self._played = self._landmarks(chain(starts, logged, arriving))
        self._days = {start.date(): session for start, session in starts}

    def _landmarks(self, moments: Iterable[tuple[datetime, int]]) -> list[tuple[float, int]]:
        """A session's first and last moment in each stretch of the gap's length. The rest show no more gaps."""
        stretches: dict[tuple[float, int], tuple[float, float]] = {}
        for at, session in moments:
            second = at.timestamp()
            first, last = stretches.get(stretch := (second // self._gap, session), (second, second))
            stretches[stretch] = min(first, second), max(last, second)
        return sorted((second, session) for (_, session), ends in stretches.items() for second in ends)

    def _place_evenings(self, dated: list[Dated]) -> None:
        later = sorted(((start, session) for session, start in self._starts.items() if session), reverse=True)
        previous, out_of_order = 0, []
        for evening in self._evenings(dated):
            first, last = evening[0][0], evening[-1][0]
            while later and later[-1][0] <= first:
                previous = max(previous, later.pop()[1])
            if not (sessions := self._sessions_during(first, last)):
                # History goes ahead of the sessions that it came before, if their numbers leave room.
                previous = self._open(self._latest + 1 if previous + 1 in self._starts else previous + 1, first)
                sessions = [previous]
                self._days.setdefault(first.date(), previous)
                if later and previous > later[-1][1]:
                    out_of_order.append(previous)
            for at, arrival in evening:
                arrival.session = max((s for s in sessions if self._starts[s] <= at), default=sessions[0])
        self._played = sorted(self._played + self._landmarks((at, arrival.session) for at, arrival in dated))
        if out_of_order:
            self.remarks.append(
                "Numbered after sessions that were played later, as no earlier number was free: "
                f"session {listed(map(str, out_of_order))}."
            )

    def _evenings(self, dated: list[Dated]) -> Iterator[list[Dated]]:
        start = 0
        for end in range(1, len(dated) + 1):
            if end == len(dated) or (dated[end][0] - dated[end - 1][0]).total_seconds() >= self._gap:
                yield dated[start:end]
                start = end

    def _sessions_during(self, first: datetime, last: datetime) -> list[int]:
        """Where either side gives only the day, the same day is the same session."""
        same_day = self._days.get(first.date())
        only_a_day = first == last and _is_day(first)
        if only_a_day or (same_day and _is_day(self._starts[same_day])):
            return [same_day] if same_day else []
        low = bisect_right(self._played, (first.timestamp() - self._gap, self._latest))
        high = bisect_left(self._played, (last.timestamp() + self._gap, 0))
        return sorted({session for _, session in self._played[low:high]})

    def _place_undated(self, arrivals: list[Arrival]) -> None:
        if arrivals:
            in_progress = self._latest in self.opened or (self._latest and self._public.now.session_open)
            session = self._latest if in_progress else self._open(self._latest + 1, self._now)
            for arrival in arrivals:
                arrival.session = session
            self.remarks.append(f"{counted(len(arrivals), 'roll')} with no session or date went to session {session}.")

    def _place_secret(self, arrivals: list[Arrival]) -> None:
        numbers, strays = sorted(self._starts), 0
        for arrival in arrivals:
            record = arrival.record
            if record.session is not None:
                arrival.session = numbers[bisect_right(numbers, record.session) - 1]
                strays += arrival.session != record.session
            elif record.time is None:
                arrival.session = self._latest
            elif sessions := self._sessions_during(record.time, record.time):
                arrival.session = _around(self._played, record.time, sessions)
            else:
                arrival.session = _around(self._played, record.time, ()) if self._played else self._latest
                strays += 1
        if strays:
            self.remarks.append(
                f"{counted(strays, 'secret roll')} from a session with no public roll went to a session beside it, "
                "since players would see a new one."
            )


def _around(played: list[tuple[float, int]], at: datetime, among: Sequence[int]) -> int:
    """The session last played by `at`, or failing that the first."""
    session = played[max(bisect_right(played, (at.timestamp() + 1, 0)) - 1, 0)][1]
    return session if session in among or not among else among[0]


def _clock_time(arrival: Arrival) -> datetime | None:
    """The time of a roll that is placed by its time."""
    return arrival.record.time if arrival.record.session is None else None


def _is_day(at: datetime) -> bool:
    return at.time() == time.min
