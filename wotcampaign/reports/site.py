"""Writing the chronicle into a folder that may hold an older one, and the user's own files too."""

import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from wotcampaign import files
from wotcampaign.errors import CampaignError
from wotcampaign.reports import cache
from wotcampaign.reports.recap import Page

DRAFT = ".chronicle-draft"
_COMMENTS = {".html": "<!-- {} -->\n", ".js": "/* {} */\n"}


class SiteFolder:
    def __init__(self, path: Path) -> None:
        self.path = path

    def remember(self, value: object, pages: Iterable[str]) -> None:
        """Until any of these pages is touched. It is kept outside the folder, which is published."""
        cache.remember(str(self.path.absolute()), (value, self._stamps(pages)))

    def recall(self) -> Any:
        value, stamps = cache.recall(str(self.path.absolute())) or (None, {})
        return value if stamps and self._stamps(stamps) == stamps else None

    def write(self, pages: Iterable[Page], kept: Iterable[str]) -> list[Path]:
        """The old chronicle stays whole until the new one is ready; then its pages, and nothing else, are replaced."""
        draft, site = self.path / DRAFT, {name: self.path / name for name in kept}
        try:
            shutil.rmtree(draft, ignore_errors=True)  # left by a run that was killed, perhaps with the GM's pages
            draft.mkdir(parents=True)
            for name, text in pages:
                _check_free(path := site.setdefault(name, self.path / name))
                (draft / name).write_bytes(_signature(path) + text.encode())
            for new in list(draft.iterdir()):
                new.replace(self.path / new.name)
            for old in filter(_is_ours, set(self.path.iterdir()).difference(site.values())):
                old.unlink()
            return list(site.values())
        except OSError as error:
            raise CampaignError(
                f"Cannot write the chronicle in {self.path}: {error.strerror}.", files.advice_for(error)
            ) from error
        finally:
            shutil.rmtree(draft, ignore_errors=True)

    def _stamps(self, pages: Iterable[str]) -> dict[str, tuple[int, int]] | None:
        try:
            return {name: ((found := (self.path / name).lstat()).st_size, found.st_mtime_ns) for name in pages}
        except OSError:
            return None


def _check_free(path: Path) -> None:
    """Anything there but an older page stops the writing."""
    if path.is_symlink() or (path.exists() and not _is_ours(path)):
        raise CampaignError(
            f"{path} is in the way, and is not a page of a chronicle.", "Move it, or choose another folder."
        )


def _signature(path: Path) -> bytes:
    """A mark in each page, unlike a list of them, cannot be lost. It names the file: a renamed copy is the user's."""
    words = f"{path.name} is replaced whenever wot chronicle runs"
    return _COMMENTS[path.suffix].format(words).encode(errors="replace")


def _is_ours(path: Path) -> bool:
    if path.suffix not in _COMMENTS or not path.is_file():
        return False
    signature = _signature(path).rstrip()  # git may have changed the line's ending
    with path.open("rb") as file:
        return file.read(len(signature)) == signature
