"""Building the sample campaigns, by playing their scripts."""

import io
from contextlib import chdir, closing, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

from wotcampaign import files
from wotcampaign.api import Campaign
from wotcampaign.app.pages import save_recap
from wotcampaign.cli.play.evening import run_script
from wotcampaign.cli.workspace import Workspace


def build_samples(root: click.Group, folder: Path) -> list[dict[str, Any]]:
    """A campaign that is already there is kept, as someone may have played on in it; its pages are written again."""
    folder.mkdir(parents=True, exist_ok=True)
    return [_build(root, script, folder) for script in sorted(files.bundled("sample_campaigns").glob("*.txt"))]


def _build(root: click.Group, script: Path, folder: Path) -> dict[str, Any]:
    path = folder / f"{script.stem}.wot"
    if not path.exists():
        _play(root, script, path.resolve())
    with Campaign.open(path) as campaign:
        recaps = []
        for opening in campaign.sessions()[1:]:
            page = campaign.recap(opening.session)
            recaps.append(folder / f"{script.stem}-{page.name}")
            save_recap(recaps[-1], page.text)
        campaign.chronicle(site := folder / f"{script.stem}-chronicle")
        sheets = campaign.state().sheets
        return {
            "name": sheets.name,
            "rules": sheets.rules,
            "rolls": campaign.stats(players=True).table.rolls,
            "file": str(path),
            "recaps": list(map(str, recaps)),
            "chronicle": str(site / "index.html"),
        }


def _play(root: click.Group, script: Path, path: Path) -> None:
    """Each script starts its own campaign, so it is played in a scratch folder and the result copied out."""
    text = script.read_text("utf-8")
    with (
        TemporaryDirectory() as scratch,
        chdir(scratch),
        closing(Workspace(None)) as workspace,
        redirect_stdout(io.StringIO()),
    ):
        run_script(root, workspace, text)
        Campaign(workspace.file).backup(path)
