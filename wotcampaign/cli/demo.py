"""Building the sample campaigns, by playing their scripts."""

import io
from contextlib import chdir, closing, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from wotcampaign import files
from wotcampaign.cli.desk import Desk
from wotcampaign.cli.play.table import run_script


def build_samples(folder: Path) -> list[dict[str, Any]]:
    """A campaign that is already there is kept, as someone may have played on in it; its pages are written again."""
    folder.mkdir(parents=True, exist_ok=True)
    return [_build(script, folder) for script in sorted(files.bundled("sample_campaigns").glob("*.txt"))]


def _build(script: Path, folder: Path) -> dict[str, Any]:
    path = folder / f"{script.stem}.wot"
    if not path.exists():
        _play(script, path.resolve())
    with closing(Desk(path)) as desk:
        campaign = desk.campaign
        recaps = []
        for opening in campaign.sessions()[1:]:
            page = campaign.recap(opening.session)
            recaps.append(folder / f"{script.stem}-{page.name}")
            files.write_text(recaps[-1], page.text)
        campaign.chronicle(site := folder / f"{script.stem}-chronicle")
        sheets = campaign.view().now
        return {
            "name": sheets.name,
            "rules": sheets.rules,
            "rolls": campaign.stats().table.rolls,
            "file": str(path),
            "recaps": list(map(str, recaps)),
            "chronicle": str(site / "index.html"),
        }


def _play(script: Path, path: Path) -> None:
    """Each script starts its own campaign, so it is played in a scratch folder and the result copied out."""
    text = script.read_text("utf-8")
    with TemporaryDirectory() as scratch, chdir(scratch), closing(Desk(None)) as desk, redirect_stdout(io.StringIO()):
        run_script(desk, text)
        desk.campaign.backup(path)
