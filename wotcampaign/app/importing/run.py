"""One import, whatever its sources: gather what is new, and write all of it or none."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, nullcontext
from itertools import islice
from pathlib import Path
from statistics import mode
from typing import Any, Literal, NamedTuple

from wotcampaign import limits
from wotcampaign.app.corrections import revise
from wotcampaign.app.file import CampaignFile
from wotcampaign.app.importing.cast import Cast
from wotcampaign.app.importing.repeats import Logged, find_twins, logged_rolls, look_of, sift
from wotcampaign.app.importing.report import ImportReport, Skipped
from wotcampaign.app.importing.rolls import Arrival, Decider, refuse_other_dice
from wotcampaign.app.importing.sessions import Calendar
from wotcampaign.app.sessions import renumber
from wotcampaign.app.transaction import MOST_LISTED, Transaction, listing
from wotcampaign.campaign.calls import CallClosed, DifficultyCalled
from wotcampaign.campaign.events import UNDONE
from wotcampaign.campaign.imports import rate_formula
from wotcampaign.campaign.rolls import Roll
from wotcampaign.campaign.sessions import SessionStarted
from wotcampaign.errors import CampaignError
from wotcampaign.importers.columns import Headers
from wotcampaign.importers.reading import read_sources
from wotcampaign.importers.record import BadRow, Findings, Record, Source
from wotcampaign.importers.spreadsheet import Layout
from wotcampaign.text import check_note, counted, listed, name_key

Advance = Callable[[int], object]
STEP = 1000  # rolls between moves of the progress bar


class Options(NamedTuple):
    """Those of `wot import`."""

    format: str | None = None
    encoding: str | None = None
    columns: Iterable[str] = ()  # like "dice=Throw"
    dates: Literal["dmy", "mdy"] | None = None
    source: str | None = None
    speakers: Iterable[str] = ()  # like "Sam=Jain"
    session: int | None = None
    secret: bool = False
    gap: float = 4.0  # hours without a public roll, which end a session
    skip_bad: bool = False
    changed: Literal["replace", "keep"] | None = None
    lookalikes: Literal["skip", "add"] | None = None
    dry_run: bool = False
    # Given how many steps there are, opens a bar and yields the function that advances it.
    progress: Callable[[int], AbstractContextManager[Advance]] = lambda steps: nullcontext(lambda done: None)


def import_files(file: CampaignFile, *paths: Path | str, **given: Any) -> ImportReport:
    """Add the rolls that are new, as one action."""
    options, findings = Options(**given), Findings()
    if options.session is not None and not 0 <= options.session <= limits.SESSION:
        raise CampaignError(
            f"There can be no session {options.session}.", f"Give a number from 0 to {limits.SESSION:,}."
        )
    if not options.gap > 0:
        raise CampaignError(f"A gap of {options.gap} hours ends no session.", "Give a number of hours, such as 4.")
    # The files are read before the action, so that the table is locked out for no longer than it must be.
    headers = Headers(options.columns, file.history().now.ruleset.trait_word)
    layout = Layout(headers, options.dates, options.source, options.format, options.encoding)
    sources = read_sources(list(map(Path, paths)), layout, findings)
    with file.transaction("import", options.dry_run) as tx:
        run = ImportRun(tx, sources, options, findings)
        run.sums_vouched = any(any(headers.chosen.get(field, ())) for field in ("sum", "total"))
        with options.progress((1 + run.must_sift) * len(run.arrivals)) as advance:
            if run.must_sift:
                run.sift(advance)
            return run.write(advance)


class ImportRun:
    def __init__(self, tx: Transaction, sources: list[Source], options: Options, findings: Findings) -> None:
        self._tx, self._options, self._findings = tx, options, findings
        self._history, self._public = tx.history(), tx.history(players=True)
        self._before = self._history.sheets()  # a copy, as `history.now` moves on with what is written
        self._decider = Decider(self._history, self._before, self._public.now)
        self._cast = Cast(self._history, options.speakers, {r.speaker for source in sources for r in source.records})
        self.arrivals: list[Arrival] = []
        self._report, self._gone, self._to_hide = ImportReport(), list[int](), set[int]()
        self._logged: dict[Source, set[int]] = {}
        self._anchors: dict[Source, dict[int, int]] = {}
        for source in sources:
            self._gather(source)
        self._compare = options.lookalikes != "add" and (len(self._logged) > 1 or self._history.whole_tally.rolls > 0)
        # Who joins and which sessions open depends on the rolls that are left out, so those are found first.
        self.must_sift = bool(self._compare or options.skip_bad or self._gone or findings.bad)
        self.sums_vouched = False
        self._place()

    def sift(self, advance: Advance) -> None:
        """Decide every roll without writing, and raise if anything needs the GM's word."""
        count, good = len(self.arrivals), []
        for arrival, roll in self._decided(advance):
            good.append(arrival)
            if self._compare:
                arrival.look = look_of(roll, arrival.part.id or name_key(arrival.part.name))
        self.arrivals = good
        self._refuse_changed_rows()
        if self._compare and good:
            self.arrivals = self._without_lookalikes()
            self._report.duplicates += len(good) - len(self.arrivals)
        if len(self.arrivals) < count:  # a roll that is left out opens no session
            self._place()
        self.sums_vouched = True

    def write(self, advance: Advance) -> ImportReport:
        action, arrivals, findings, report = self._tx.action, self.arrivals, self._findings, self._report
        self._correct_the_log()
        speakers = ((a.record.speaker for a in arrivals if not a.secret), (a.record.speaker for a in arrivals))
        for name, secret in self._cast.join(action, *speakers):
            (report.new_secret_characters if secret else report.new_characters).append(name)
        for session, start in self._calendar.opened.items():
            action.record(SessionStarted(), session, time=start)
        counts, traits = Counter[str](), dict[str, str]()
        for arrival, roll in self._decided(advance):
            self._record(arrival, roll)
            if roll.trait:
                traits.setdefault(name_key(roll.trait), roll.trait)
            if roll.sum is None and roll.total is not None:
                counts["only a total"] += 1
            if roll.stated is None and roll.rating is not None:
                counts["by default"] += roll.trait is None or roll.character not in self._before.characters
            report.ungraded += roll.difficulty is None
            report.secret += arrival.secret
        report.imported, report.skipped = len(arrivals), findings.skipped.total() + len(findings.bad)
        report.new_traits = [traits[key] for key in sorted(traits.keys() - self._before.trait_names().keys())]
        report.new_sessions, report.moved_sessions = list(self._calendar.opened), list(self._calendar.moved.items())
        report.reasons = [Skipped(why, count, findings.examples[why]) for why, count in findings.skipped.most_common()]
        report.bad_rows = list(map(str, findings.bad))
        report.remarks = [*findings.remarks, *self._calendar.remarks, *self._remarks(counts)]
        return report

    def _gather(self, source: Source) -> None:
        story, ruleset, options = self._history.story, self._before.ruleset, self._options
        fresh, self._logged[source], gone, to_hide, unmarked, sessions = sift(source, story, options.secret)
        self._report.duplicates += len(source.records) - len(fresh)
        self._gone += gone
        self._to_hide.update(to_hide)
        source.records.clear()
        source.scopes.clear()
        # A row that was edited still has its throw, which says what became of it here.
        entries = sorted(map(story.find, gone), key=lambda entry: entry.secret)
        edited = {(r.character, r.dice or r.said): entry for entry in entries if isinstance(r := entry.event, Roll)}
        for record in fresh:
            if record.unseen:
                self._findings.skip("outside a template, where Roll20 shows nothing", record.where)
            elif record.formula and not rate_formula(ruleset, record.formula):
                self._findings.skip(f"5d6, but no roll under the {ruleset.name} rules", record.where)
            elif (arrival := self._admit(record, source)) and (was := edited.get((arrival.part.id, record.throw))):
                if arrival.secret:
                    self._to_hide.add(was.origin)
                elif was.secret:  # only taking the file's own mark off shows it again
                    arrival.secret = was.origin not in unmarked or not story.log.version(was.origin).secret
                elif record.session is not None:
                    sessions[record.session].append(was.origin)
        self._anchors[source] = {
            own: mode(places)
            for own, origins in (sessions.items() if fresh and options.session is None else ())
            if (places := [entry.session for entry in map(story.find, origins) if not entry.secret])
        }

    def _admit(self, record: Record, source: Source) -> Arrival | None:
        try:
            part = self._cast.part(record.speaker, record.exported.known_as)
        except CampaignError as error:
            self._findings.bad.append(BadRow(record.where, error.message, error.hint))
            return None
        if self._options.session is not None:
            record = record._replace(session=self._options.session)
        # It takes a call to veil a roll, and with no faces there is nothing to show.
        unveilable = record.exported.veiled and not (record.dice and record.difficulty)
        secret = record.secret or self._options.secret or part.hidden or unveilable
        self.arrivals.append(arrival := Arrival(record, source, part, secret))
        return arrival

    def _correct_the_log(self) -> None:
        tx, report, find = self._tx, self._report, self._history.story.find
        # Taken back, not voided: that frees the key, in case the row is changed back.
        if self._gone and self._options.changed == "replace":
            report.replaced = len(revise(tx, [(e, e._replace(void=UNDONE)) for e in map(find, self._gone)]))
            self._to_hide.difference_update(self._gone)
        rollers = set()
        for entry in (entry for entry in map(find, sorted(self._to_hide)) if not entry.secret):
            rollers.add(tx.action.revise(entry, entry._replace(secret=True)).subject)
            report.made_secret += 1
        if rollers := rollers - {arrival.part.id for arrival in self.arrivals if not arrival.secret}:
            self._cast.withdraw(tx.action, tx.history(players=True), rollers)
        for entry in self._early.values():
            tx.action.revise(find(entry.origin), entry)
        renumber(tx, self._calendar.moved)

    def _record(self, arrival: Arrival, roll: Roll) -> None:
        record, session, log = arrival.record, arrival.session, self._tx.action.record
        if record.exported.veiled and roll.difficulty is not None:  # a secret call veils it again
            call = DifficultyCalled(trait=roll.trait, difficulty=roll.difficulty, note=check_note(record.exported.call))
            id = log(call, session, True, record.time).origin
            log(roll.but(call=id), session, arrival.secret, record.time, record.key)
            log(CallClosed(call=id), session, True, record.time)
        else:
            log(roll, session, arrival.secret, record.time, record.key)

    def _place(self) -> None:
        self._calendar = Calendar(self._public, self._tx.action.time, self._options.gap)
        self._calendar.place(self.arrivals, self._anchors, by_date=self._options.session is None)
        # Someone who was added tonight, and rolls in the history that goes before it, joins in session 0 instead.
        opened, moved = self._calendar.opened, self._calendar.moved
        firsts = {a.part.id: a.session for a in reversed(self.arrivals) if a.session in opened and not a.secret}
        joinings = (self._history.story.find(id) for id in self._public.now.characters if id in firsts)
        self._early = {
            e.origin: e._replace(session=0) for e in joinings if moved.get(e.session, e.session) > firsts[e.origin]
        }

    def _decided(self, advance: Advance) -> Iterator[tuple[Arrival, Roll]]:
        """The good ones. After the last, it raises if the others need the GM's word."""
        thrown, decide = Counter[tuple[Source, range, int]](), self._decider.decide
        placed = self._decider.with_sheets(self.arrivals, self._calendar.moved, self._early)
        for done, (arrival, sheets) in enumerate(placed, 1):
            try:
                roll, is_good = decide(arrival, sheets), True
            except CampaignError as error:
                self._findings.bad.append(BadRow(arrival.record.where, error.message, error.hint))
                # A sum of 2 says most of all.
                roll, is_good = Roll(sum=None if sheets.ruleset.tiers else arrival.record.sum), False
            if roll.sum and not arrival.record.dice and not self.sums_vouched:
                thrown[arrival.source, sheets.ruleset.keeps(roll.rating), roll.sum] += 1
            if is_good:
                yield arrival, roll
            if done % STEP == 0:
                advance(STEP)
        advance(len(self.arrivals) % STEP)
        refuse_other_dice(thrown)
        self._refuse_bad_rows()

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
            heading = f"The rows behind {counted(len(self._gone), 'roll')} imported earlier have changed or gone:"
            gone = listing(heading, map(self._told, self._gone), len(self._gone))
            raise CampaignError(
                "\n  new: ".join([gone, *islice(new, MOST_LISTED)]),
                "--changed replace makes the log follow the file. --changed keep leaves those rolls and adds the "
                "new rows. If this is another spreadsheet of the same name, give it its own --source NAME.",
            )

    def _without_lookalikes(self) -> list[Arrival]:
        """Each source is set against the log, and against the sources before it."""
        logged = logged_rolls(self._history.story, self._calendar.moved)
        kept, twins, count = list[Arrival](), list[str](), 0
        for source, own in self._logged.items():
            new = [arrival for arrival in self.arrivals if arrival.source is source]
            # A source's keys tell its own rolls apart, however alike they are.
            old: list[Logged | Arrival] = [*(roll for roll in logged if roll.origin not in own), *kept]
            for arrival, twin in zip(new, find_twins(new, old), strict=True):
                if twin is None:
                    kept.append(arrival)
                    continue
                if isinstance(twin, Arrival):  # whichever copy stays is as secret as either
                    twin.secret |= arrival.secret
                elif arrival.secret:
                    self._to_hide.add(twin.origin)
                if (count := count + 1) <= MOST_LISTED:
                    like = _told(twin) if isinstance(twin, Arrival) else self._told(twin.origin)
                    twins.append(f"{_told(arrival)}\n    like {like}")
        if count and self._options.lookalikes is None:
            raise CampaignError(
                listing(f"{counted(count, 'roll')} may be in the log already, from another source:", twins, count),
                "--lookalikes skip leaves them out, and --lookalikes add imports them too. "
                "If a spreadsheet was renamed, give its old name with --source NAME.",
            )
        return kept if count else self.arrivals

    def _told(self, origin: int) -> str:
        moment = self._history.told([self._history.story.find(origin)])[0]
        return f"#{origin} {moment.text} (session {moment.session}{', secret' if moment.secret else ''})"

    def _remarks(self, counts: Counter[str]) -> Iterator[str]:
        if count := counts["only a total"]:
            yield (
                f"{counted(count, 'roll')} gave a total and no rating, so the dice are unknown "
                "and no part of luck. If that column is the dice alone, undo, and add: --column sum=HEADER"
            )
        tonight = self._calendar.moved.get(self._before.session, self._before.session)
        if tonight and self._before.session_open and max(self._calendar.opened, default=0) > tonight:
            yield (
                f"Session {tonight} was in progress, and an imported one now comes after it. "
                f"To play on, start the next session, or give commands --session {tonight}."
            )
        if early := listed(self._before.characters[id].name for id in self._early):
            yield f"{early} now joined in session 0, ahead of these rolls."
        if count := counts["by default"]:
            default = self._before.ruleset.default_rating
            yield f"{counted(count, 'roll')} gave no tier and had none on a sheet, and so counted as {default}."
        if hidden := {a.part.name: None for a in self.arrivals if a.part.hidden and not a.record.secret}:
            yield f"Every roll by {listed(hidden)} is secret, because the character is."


def _told(arrival: Arrival) -> str:
    record = arrival.record
    throw = " ".join(map(str, record.dice)) or record.sum or record.total
    return f"{record.where}: {', '.join(str(part) for part in (record.speaker, record.trait, throw) if part)}"
