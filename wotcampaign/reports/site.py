"""Writing the chronicle into a folder that may hold an older one, and the user's own files too."""

import shutil
from collections.abc import Iterable
from pathlib import Path

from wotcampaign.errors import CampaignError
from wotcampaign.reports.recap import Page

DRAFT = ".chronicle-draft"
_COMMENTS = {".html": "<!-- {} -->\n", ".js": "/* {} */\n"}


def write_site(folder: Path, pages: Iterable[Page]) -> list[Path]:
    """The old chronicle stays whole until the new one is ready; then its pages, and nothing else, are replaced."""
    draft, names = folder / DRAFT, []
    try:
        shutil.rmtree(draft, ignore_errors=True)  # left by a run that was killed, perhaps with the GM's pages
        draft.mkdir(parents=True)
        for name, text in pages:
            if (target := folder / name).is_symlink() or (target.exists() and not _is_ours(target)):
                raise CampaignError(
                    f"{target} is in the way, and is not a page of a chronicle.", "Move it, or choose another folder."
                )
            (draft / name).write_bytes(_signature(target) + text.encode())
            names.append(name)
        written = [(draft / name).replace(folder / name) for name in dict.fromkeys(names)]
        for old in filter(_is_ours, set(folder.iterdir()).difference(written)):
            old.unlink()
        return written
    except OSError as error:
        raise CampaignError(
            f"Cannot write the chronicle in {folder}: {error.strerror}.",
            "Choose a folder that is writable and has room.",
        ) from error
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _signature(path: Path) -> bytes:
    """A mark in each page, unlike a list of them, cannot be lost. It names the file: a renamed copy is the user's."""
    return (
        _COMMENTS[path.suffix].format(f"{path.name} is replaced whenever wot chronicle runs").encode(errors="replace")
    )


def _is_ours(path: Path) -> bool:
    if path.suffix not in _COMMENTS or not path.is_file():
        return False
    signature = _signature(path).rstrip()  # git may have changed the line's ending
    with path.open("rb") as file:
        return file.read(len(signature)) == signature
