"""Each command on campaigns of several lengths and shapes."""

import shlex
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import count
from pathlib import Path

from benchmarks.against_peer import WOT
from benchmarks.sources import write_sources
from benchmarks.timing import in_turn, ms, process, timed, times
from wotcampaign import Campaign

# {middle} is an event half way through the log, {first} and {recent} the first roll and the last,
# and {n} a new number on each run.
EVERYDAY = (
    "roll 'Hero 1' Sword 30",
    "undo",
    "state",
    "state --at {middle}",
    "stats",
    "recap -o recap.html",
    "search 'wolf lantern'",
)
OTHERS = (
    "redo",
    "amend last --mod {n}",
    "call Sword 30",
    "group",
    "oppose 'Hero 1' Sword 'Hero 2'",
    "odds Sword 30",
    "note 'A word.'",
    "void last",
    "restore last",
    "character pool 'Hero 1' Health-=1",
    "hide last",
    "character show 'Hero 1'",
    "diff {middle}",
    "log --last 20",
    "stats --session 1",
    "replay --session 1",
    "scene 'A door'",
    "thread add 'A debt'",
    "note 'Forgotten.' --after {recent}",
    "boon 'A gift.' --roll {recent}",
    "prep add 'scene A ford'",
    "next",
    "character pool party Health=max",
    "character add Wolf Sword=9 Health=5/5 --npc --count 4",
    "roll Guard Sword 30 --npc --rating 9",
    "roll Guard Sword 30",
    "session leave 'Hero 2'",
    "session join 'Hero 2'",
    "share -o shared",
    "session summary 'Evening {n}.'",
    "character import party.csv",
    "session start",
)
WHOLE_LOG = (
    "export -o log.jsonl",
    "export --gm -o rolls.csv",
    "-c empty-{n}.wot import rolls.csv",
    "-c empty-{n}.wot import rolls.xlsx",
    "-c empty-{n}.wot import messages.db",
    "-c empty-{n}.wot import chat.json",
    "-c empty-{n}.wot import archive.html",
    "init restored-{n}.wot --from log.jsonl",
    "backup copy-{n}.wot",
    "rebuild",
    "verify",
    "chronicle -o site",
    "amend {first} --mod {n}",
    "character history 'Hero 1'",
    "merge other.wot",
    "session list",
    "log",
)
_serial = count(1)


class Subject:
    """A scratch copy of a campaign, to run commands on."""

    def __init__(self, source: Path) -> None:
        self.folder = source.with_suffix(f".{next(_serial)}")
        self.folder.mkdir()
        self.path = Path(shutil.copy(source, self.folder / "campaign.wot"))
        with Campaign.open(self.path) as campaign:
            self.middle, self.first = (
                campaign.last_id() // 2,
                next(campaign._file.history().story.entries(scope="rolls")).origin,
            )
            self.recent = next(campaign._file.history().story.backwards(scope="rolls")).origin
        self.peak, self._runs = 0.0, count(4)

    def run(self, command: str) -> float:
        n = next(self._runs)
        if "rolls.xlsx" in command and not (self.folder / "rolls.xlsx").exists():
            write_sources(self.folder / "rolls.csv")
        if "party.csv" in command:  # five newcomers
            rows = (f'Newcomer {n} {each},9,12,14/14,"Bow, 20 Arrows"\n' for each in "ABCDE")
            (self.folder / "party.csv").write_text("".join(["Name,Sword,Lore,Health,Gear\n", *rows]))
        elif "merge" in command:  # an evening in each copy, the other's first
            for path in (shutil.copy(self.path, self.folder / "other.wot"), self.path):
                _play_an_evening(Path(path))
        elif " import " in command:
            Campaign.create(self.folder / f"empty-{n}.wot", "Imported", "wot").close()
        words = shlex.split(command.format(middle=self.middle, first=self.first, recent=self.recent, n=n))
        seconds, self.peak = process([WOT, "-c", self.path, *words], self.folder)
        return seconds


def _play_an_evening(path: Path) -> None:
    with Campaign.open(path) as campaign, campaign.action("play"):
        campaign.start_session(path.stem)
        campaign.set_pools("Hero 1", "Health-=1")
        for _ in range(50):
            campaign.roll("Hero 1", "Sword", 30)


def commands(
    subjects: Sequence[Subject], lines: Sequence[str], runs: int, judge: Callable[[list[float]], str]
) -> Iterator[tuple[str, ...]]:
    for line in lines:
        # `redo` and `restore` have only as much to bring back as the line before them took.
        seconds = in_turn(
            1 if line.startswith(("redo", "void", "restore", "hide", "session leave", "session join")) else runs,
            *(partial(subject.run, line) for subject in subjects),
        )
        name = line.format(middle="ID", first="FIRST_ROLL", recent="ID", n="N").removeprefix("-c empty-N.wot ")
        yield f"`{name}`", *map(ms, seconds), f"{max(subject.peak for subject in subjects):.0f} MB", judge(seconds)


def flat(seconds: list[float]) -> str:
    return times(seconds[-1] / seconds[0])


def linear(seconds: list[float]) -> str:
    return times(seconds[-1] / seconds[-2])


def api(subjects: Sequence[Subject]) -> Iterator[tuple[str, ...]]:
    """With the campaign already open, where start-up cannot hide any growth."""
    calls: dict[str, Callable[[Campaign, Subject, int], object]] = {
        "roll": lambda campaign, subject, n: campaign.roll("Hero 1", "Sword", 30),
        "undo": lambda campaign, subject, n: campaign.undo(),
        "state": lambda campaign, subject, n: campaign.state(),
        "state at an event": lambda campaign, subject, n: campaign.state(at=subject.middle + n * 7 % 900),
        "stats": lambda campaign, subject, n: campaign.stats(),
        "recap": lambda campaign, subject, n: campaign.recap(),
        "search": lambda campaign, subject, n: campaign.search("wolf lantern"),
    }
    with ExitStack() as stack:
        opened = [(stack.enter_context(Campaign.open(subject.path)), subject, count()) for subject in subjects]
        for name, call in calls.items():
            # As many rolls as lie between two checkpoints, so that every distance from one is met.
            runs = 256 if name in ("roll", "undo") else 41
            seconds = timed(runs, *(lambda c=c, s=s, n=n, call=call: call(c, s, next(n)) for c, s, n in opened))
            yield name, *map(ms, seconds), flat(seconds)
