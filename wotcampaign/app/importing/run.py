"""One import, whatever its sources: gather what is new, check all of it, and only then write."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from itertools import islice
from pathlib import Path
from typing import Literal, NamedTuple

from wotcampaign import limits
from wotcampaign.app.corrections import Revision, revise
from wotcampaign.app.file import CampaignFile
from wotcampaign.app.history import History
from wotcampaign.app.importing.cast import Cast
from wotcampaign.app.importing.repeats import Logged, find_twins, logged_rolls, look_of, sift
from wotcampaign.app.importing.report import ImportReport, Skipped
from wotcampaign.app.importing.rolls import Arrival, Decider
from wotcampaign.app.importing.sessions import Calendar
from wotcampaign.app.transaction import MOST_LISTED
from wotcampaign.campaign.events import UNDONE
from wotcampaign.campaign.imports import rate_formula
from wotcampaign.campaign.rolls import Roll
from wotcampaign.campaign.sessions import SessionStarted
from wotcampaign.campaign.sheets import Sheets
from wotcampaign.errors import CampaignError
from wotcampaign.importers.columns import parse_choices
from wotcampaign.importers.reading import read_sources
from wotcampaign.importers.record import BadRow, Findings, Record, Source
from wotcampaign.importers.spreadsheet import Layout
from wotcampaign.store.action import Action
from wotcampaign.text import counted, listed, name_key

Advance = Callable[[int], object]
STEP = 1000  # rolls between moves of the progress bar
GAP_HOURS = 4.0  # without a public roll, which end a session

# Given how many steps there are, opens a bar and yields the function that advances it.
Progress = Callable[[int], AbstractContextManager[Callable[[int], object]]]


class ImportOptions(NamedTuple):
    speakers: tuple[str, ...]
    session: int | None
    secret: bool
    gap: float
    skip_bad: bool
    changed: Literal["replace", "keep"] | None
    lookalikes: Literal["skip", "add"] | None


def import_files(
    file: CampaignFile,
    *paths: Path | str,
    format: str | None = None,
    columns: Iterable[str] = (),
    dates: Literal["dmy", "mdy"] | None = None,
    source: str | None = None,
    speakers: Iterable[str] = (),
    session: int | None = None,
    secret: bool = False,
    gap: float = GAP_HOURS,
    skip_bad: bool = False,
    changed: Literal["replace", "keep"] | None = None,
    lookalikes: Literal["skip", "add"] | None = None,
    dry_run: bool = False,
    progress: Progress = lambda steps: nullcontext(lambda done: None),
) -> ImportReport:
    """Add the rolls that are new, as one action. `columns` are like "dice=Throw", `speakers` like "Sam=Jain"."""

    if session is not None and not 0 <= session <= limits.SESSION:
        raise CampaignError(f"There can be no session {session}.", f"Give a number from 0 to {limits.SESSION:,}.")
    if not gap > 0:
        raise CampaignError(f"A gap of {gap} hours ends no session.", "Give a number of hours, such as 4.")
    options = ImportOptions(tuple(speakers), session, secret, gap, skip_bad, changed, lookalikes)
    # The files are read before the action, so that the table is locked out for no longer than it must be.
    findings = Findings()
    sources = read_sources(list(map(Path, paths)), format, Layout(parse_choices(columns), dates, source), findings)
    with file.transaction("import", dry_run) as tx:
        run = ImportRun(tx.action, tx.history(), tx.history(players=True), options, findings)
        run.gather(sources)
        with progress(2 * len(run.arrivals)) as advance:
            run.check(advance)
            if withdrawals := run.withdrawals():
                revise(tx, withdrawals)
            return run.write(advance)


class ImportRun:
    def __init__(
        self, action: Action, history: History, public: History, options: ImportOptions, findings: Findings
    ) -> None:
        self.arrivals: list[Arrival] = []
        self._action, self._history, self._public = action, history, public
        self._options, self._findings = options, findings
        self._before = history.sheets()  # a copy, as `history.now` moves on with what is written
        self._decider = Decider(history, self._before, public.now)
        self._duplicates = 0
        self._gone: list[int] = []
        self._logged: dict[Source, set[int]] = {}

    def gather(self, sources: list[Source]) -> None:
        speakers = {record.speaker for source in sources for record in source.records}
        self._cast = Cast(self._history, self._options.speakers, speakers)
        for source in sources:
            fresh, self._logged[source], gone = sift(source, self._history.story)
            self._duplicates += len(source.records) - len(fresh)
            self._gone += gone
            source.records.clear()
            hidden = set(self._hidden_since(gone))
            for record in fresh:
                self._admit(record, source, hidden)

    def check(self, advance: Advance) -> None:
        """Decide every roll without writing, and raise if anything needs the GM's word."""
        self._place()
        count, good = len(self.arrivals), []
        compare = self._options.lookalikes != "add" and (len(self._logged) > 1 or self._history.tally().rolls > 0)
        for arrival, sheets in self._with_sheets(advance):
            try:
                roll = self._decider.decide(arrival, sheets)
            except CampaignError as error:
                self._findings.bad.append(BadRow(arrival.record.where, error.message, error.hint))
                continue
            good.append(arrival)
            if compare:
                arrival.look = look_of(roll, arrival.part.id or name_key(arrival.part.name))
        self.arrivals = good
        self._refuse_bad_rows()
        self._refuse_changed_rows()
        if compare and good:
            self.arrivals = self._without_lookalikes()
            self._duplicates += len(good) - len(self.arrivals)
        if len(self.arrivals) < count:  # a roll that is left out opens no session
            self._place()

    def withdrawals(self) -> list[Revision]:
        """Taken back, not voided: that frees the key, in case the row is changed back."""
        gone = map(self._history.story.find, self._gone if self._options.changed == "replace" else ())
        return [(entry, entry._replace(void=UNDONE)) for entry in gone]

    def write(self, advance: Advance) -> ImportReport:
        action, arrivals, findings = self._action, self.arrivals, self._findings
        speakers = ((a.record.speaker for a in arrivals if not a.secret), (a.record.speaker for a in arrivals))
        joined = self._cast.join(action, *speakers)
        for session, start in sorted(self._calendar.opened.items()):
            action.record(SessionStarted(), session, time=start)
        counts, traits = Counter[str](), dict[str, str]()
        for arrival, sheets in self._with_sheets(advance):
            roll, record = self._decider.decide(arrival, sheets), arrival.record
            action.record(roll, arrival.session, arrival.secret, record.time, record.key)
            if roll.trait:
                traits.setdefault(name_key(roll.trait), roll.trait)
            counts["only a total"] += roll.total is not None and roll.sum is None
            counts["ungraded"] += roll.difficulty is None
            counts["by default"] += roll.stated is None and roll.rating is not None and not self._on_sheet(roll)
        return ImportReport(
            imported=len(arrivals),
            duplicates=self._duplicates,
            skipped=findings.skipped.total() + len(findings.bad),
            replaced=len(self._gone) if self._options.changed == "replace" else 0,
            secret=sum(arrival.secret for arrival in arrivals),
            ungraded=counts["ungraded"],
            new_characters=[name for name, secret in joined if not secret],
            new_secret_characters=[name for name, secret in joined if secret],
            new_traits=[traits[key] for key in sorted(traits.keys() - self._before.trait_names().keys())],
            new_sessions=sorted(self._calendar.opened),
            reasons=[Skipped(why, count, findings.examples[why]) for why, count in findings.skipped.most_common()],
            bad_rows=list(map(str, findings.bad)),
            remarks=[
                *findings.remarks,
                *self._calendar.remarks,
                *self._remarks(counts["by default"], counts["only a total"]),
            ],
        )

    def _admit(self, record: Record, source: Source, hidden: set[object]) -> None:
        ruleset = self._before.ruleset
        if record.formula and not rate_formula(ruleset, record.formula):
            self._findings.skip(f"5d6, but no roll under the {ruleset.name} rules", record.where)
            return
        try:
            part = self._cast.part(record.speaker)
        except CampaignError as error:
            self._findings.bad.append(BadRow(record.where, error.message, error.hint))
            return
        if self._options.session is not None:
            record = record._replace(session=self._options.session)
        was_hidden = (part.id, record.dice or record.sum or record.total) in hidden
        secret = record.secret or self._options.secret or part.hidden or was_hidden
        self.arrivals.append(Arrival(record, source, part, secret))

    def _hidden_since(self, gone: list[int]) -> Iterator[object]:
        """The throws that the GM hid after importing them. Editing such a row must not show it again."""
        story = self._history.story
        for entry in map(story.find, gone):
            if entry.secret and isinstance(roll := entry.event, Roll) and not story.log.version(entry.origin).secret:
                yield roll.character, roll.dice or roll.said

    def _place(self) -> None:
        self._calendar = Calendar(self._public, self._action.time, self._options.gap)
        self._calendar.place(self.arrivals)

    def _with_sheets(self, advance: Advance) -> Iterator[tuple[Arrival, Sheets]]:
        for done, pair in enumerate(self._decider.with_sheets(self.arrivals), 1):
            yield pair
            if done % STEP == 0:
                advance(STEP)
        advance(len(self.arrivals) % STEP)

    def _refuse_bad_rows(self) -> None:
        bad = self._findings.bad
        bad.sort(key=lambda row: (row.where.within, str(row.where.place).zfill(12)))
        if bad and not self._options.skip_bad:
            hints = list(dict.fromkeys(row.hint for row in bad if row.hint))[:MOST_LISTED]
            raise CampaignError(
                "\n  ".join([f"{counted(len(bad), 'row')} cannot be imported, so nothing was:", *map(str, bad)]),
                "\n  ".join(["Put them right, or import the rest with --skip-bad.", *hints, *self._findings.remarks]),
            )

    def _refuse_changed_rows(self) -> None:
        if self._gone and self._options.changed is None:
            new = (_told(arrival) for arrival in self.arrivals if self._logged[arrival.source])
            raise CampaignError(
                _listing(
                    f"The rows behind {counted(len(self._gone), 'roll')} imported earlier have changed or gone:",
                    map(self._told, self._gone),
                    len(self._gone),
                )
                + "".join(f"\n  new: {line}" for line in islice(new, MOST_LISTED)),
                "--changed replace makes the log follow the file. --changed keep leaves those rolls and adds the "
                "new rows. If this is another spreadsheet of the same name, give it its own --source NAME.",
            )

    def _without_lookalikes(self) -> list[Arrival]:
        """Each source is set against the log, and against the sources before it."""
        logged, kept, twins, count = logged_rolls(self._history.story), list[Arrival](), list[str](), 0
        for source, own in self._logged.items():
            new = [arrival for arrival in self.arrivals if arrival.source is source]
            # A source's keys tell its own rolls apart, however alike they are.
            old: list[Logged | Arrival] = [*(roll for roll in logged if roll.origin not in own), *kept]
            for arrival, twin in zip(new, find_twins(new, old), strict=True):
                if twin is None:
                    kept.append(arrival)
                elif (count := count + 1) <= MOST_LISTED:
                    like = _told(twin) if isinstance(twin, Arrival) else self._told(twin.origin)
                    twins.append(f"{_told(arrival)}\n    like {like}")
        if count and self._options.lookalikes is None:
            raise CampaignError(
                _listing(f"{counted(count, 'roll')} may be in the log already, from another source:", twins, count),
                "--lookalikes skip leaves them out, and --lookalikes add imports them too. "
                "If a spreadsheet was renamed, give its old name with --source NAME.",
            )
        return kept if count else self.arrivals

    def _told(self, origin: int) -> str:
        moment = self._history.told([self._history.story.find(origin)])[0]
        return f"#{origin} {moment.text} (session {moment.session}{', secret' if moment.secret else ''})"

    def _on_sheet(self, roll: Roll) -> bool:
        return roll.trait is not None and roll.character in self._before.characters

    def _remarks(self, by_default: int, only_a_total: int) -> Iterator[str]:
        if only_a_total:
            yield (
                f"{counted(only_a_total, 'roll')} gave a total and no rating, so the dice are unknown "
                "and no part of luck. If that column is the dice alone, undo, and add: --column sum=HEADER"
            )
        if (
            self._before.session
            and self._before.session_open
            and max(self._calendar.opened, default=0) > self._before.session
        ):
            yield (
                f"Session {self._before.session} was in progress, and an imported one now comes after it. "
                f"To play on, start the next session, or give commands --session {self._before.session}."
            )
        if by_default:
            default = self._before.ruleset.default_rating
            yield f"{counted(by_default, 'roll')} gave no tier and had none on a sheet, and so counted as {default}."
        hidden = {a.part.name: a.part.id for a in self.arrivals if a.part.hidden and not a.record.secret}
        if hidden:
            yield f"Every roll by {listed(hidden)} is secret, because the character is."


def _told(arrival: Arrival) -> str:
    record = arrival.record
    throw = " ".join(map(str, record.dice)) or record.sum or record.total
    return f"{record.where}: {', '.join(str(part) for part in (record.speaker, record.trait, throw) if part)}"


def _listing(heading: str, lines: Iterable[str], count: int) -> str:
    more = [f"and {count - MOST_LISTED:,} more"] if count > MOST_LISTED else []
    return "\n  ".join([heading, *islice(lines, MOST_LISTED), *more])
