"""Log work beside the peer: the same rolls, the same tally, the same run."""

import sqlite3
import sys
from collections.abc import Iterator
from contextlib import closing, redirect_stdout
from io import StringIO
from itertools import count, cycle
from pathlib import Path
from random import Random
from typing import Any

from benchmarks.peer import FIELDS, ID, Peer, SnapshottingPeer
from benchmarks.timing import in_turn, ms, process, timed, times
from wotcampaign import Campaign
from wotcampaign.campaign.rolls import Roll
from wotcampaign.campaign.sheets import Sheets
from wotcampaign.campaign.tally import Tally, tally_of
from wotcampaign.cli.play.evening import Evening
from wotcampaign.cli.root import wot
from wotcampaign.cli.workspace import Workspace
from wotcampaign.store.checkpoints import INTERVAL

WOT = Path(sys.executable).with_name("wot")
HEADER = ("Work", "wotcampaign", "Beside", "Times as fast")
FLOOR = "import wotcampaign.cli as c; c.spare_start_up(); import pydantic; pydantic.create_model('Roll', total=int)"


def log_work(source: Path, folder: Path) -> Iterator[tuple[str, ...]]:
    files: dict[str, Path] = {}
    yield from _appending(source, folder, files)
    yield from _reading(files)


def _appending(source: Path, folder: Path, files: dict[str, Path]) -> Iterator[tuple[str, ...]]:
    with Campaign.open(source) as campaign:
        entries = campaign._file.history().story.entries(scope="rolls")
        rolls = [{name: getattr(entry.event, name) for name in FIELDS} for entry in entries]
        cast = len(campaign._file.history().now.characters)
    theirs, serial = [roll | {"session": 0} for roll in rolls], count()

    def fresh(name: str) -> Path:
        files[name] = folder / f"{name}-{next(serial)}"
        return files[name]

    ours, bare, snapshotting = timed(
        3,
        lambda: _append(fresh("ours"), cast, rolls),
        lambda: Peer(fresh("bare")).append(theirs),
        lambda: SnapshottingPeer(fresh("snapshots")).append(theirs),
    )
    work = f"Append {len(rolls):,} rolls"
    yield work, ms(ours), f"{ms(bare)}, the peer with no snapshots", times(bare / ours)
    yield "", "", f"{ms(snapshotting)}, with snapshots at our interval", times(snapshotting / ours)


def _reading(files: dict[str, Path]) -> Iterator[tuple[str, ...]]:
    with Campaign.open(files["ours"]) as campaign:
        size, cast = campaign._file.history().tally().rolls, len(campaign._file.history().now.characters)
        peer = Peer(files["bare"])
        assert _replay(campaign) == peer.get() == peer.read()
        ours, get, read = timed(5, lambda: _replay(campaign), peer.get, peer.read)
        yield f"Replay {size:,} rolls", ms(ours), f"{ms(get)}, `repository.get`", times(get / ours)
        yield "", "", f"{ms(read)}, its log reader", times(read / ours)

        peer, points = SnapshottingPeer(files["snapshots"]), Random(7).sample(range(1, size), 200)
        assert len(list(peer.snapshots.get(ID))) == (size + 1) // INTERVAL
        assert campaign._file.history().at(points[0] + cast + 1).tally() == peer.get(points[0])
        ours, theirs_at = timed(
            3,
            lambda: [_state_at(campaign, point + cast + 1) for point in points],
            lambda: [peer.get(point).rolls for point in points],
        )
        beside = f"{ms(theirs_at / 200)}, `repository.get`"
        yield "Sheets and tally at a past event", ms(ours / 200), beside, times(theirs_at / ours)


def one_roll(path: Path, folder: Path) -> Iterator[tuple[str, ...]]:
    hands = cycle(["65211", "33456", "12121", "66543"])
    with (
        closing(sqlite3.connect(folder / "bare.db", isolation_level=None)) as bare,
        closing(Workspace(path)) as workspace,
    ):
        bare.executescript("PRAGMA synchronous=EXTRA; PRAGMA fullfsync=ON; CREATE TABLE events (data TEXT)")
        campaign, console = Campaign(workspace.file), Evening(wot, workspace)
        with redirect_stdout(StringIO()):
            commit, api, line = timed(
                500,
                lambda: bare.execute("INSERT INTO events VALUES (?)", ("x" * 300,)),
                lambda: campaign.roll("Hero 1", "Sword", 30, dice=next(hands)),
                lambda: console.run(f'"hero 1" sword 30 {next(hands)}'),
            )
    for name, seconds in (("API", api), ("console", line)):
        beside = f"{ms(commit)}, a bare SQLite commit"
        yield f"One durable roll, {name}", ms(seconds), beside, times(commit / seconds)

    theirs = [sys.executable, Path(__file__).with_name("peer_roll.py"), folder / "peer-cli.db", "Mara", "12", "30"]
    commands = (
        [WOT, "-c", path, "roll", "Hero 1", "Sword", "30"],
        theirs,
        [WOT, "--help"],
        [sys.executable, "-c", "import click"],
        [sys.executable, "-c", FLOOR],
    )
    roll, peer, usage, click, floor = in_turn(
        25, *(lambda command=command: process(command)[0] for command in commands)
    )
    yield ("One `wot roll` process", ms(roll), f"{ms(peer)}, click + d20 + the peer", times(peer / roll))
    yield "", "", f"{ms(floor)}, click and one pydantic model", times(floor / roll)
    yield "`wot --help`", ms(usage), f"{ms(click)}, `import click`", times(click / usage)


def _append(path: Path, cast: int, rolls: list[dict[str, Any]]) -> None:
    with Campaign.create(path, "Benchmark", "wot") as campaign, campaign.action("import") as tx:
        for number in range(cast):
            campaign.add_character(f"Hero {number}")
        for roll in rolls:
            tx.action.record(Roll(**roll), 0)


def _replay(campaign: Campaign) -> Tally:
    """From the first event, with no checkpoint."""
    view = campaign._file.history()
    sheets = Sheets()
    for entry in view.story.entries(scope="sheets"):
        sheets.apply(entry)
    return tally_of(view.story.entries(scope="rolls"))


def _state_at(campaign: Campaign, id: int) -> object:
    view = campaign._file.history().at(id)
    return view.sheets().session, view.tally().rolls
