"""Writing the chronicle into a folder that may hold an older one, and the user's own files too."""

import shutil
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path

from wotcampaign import files
from wotcampaign.errors import CampaignError
from wotcampaign.reports.recap import Page

DRAFT = ".chronicle-draft"
_COMMENTS = {".html": "<!-- {} -->\n", ".js": "/* {} */\n"}


class SiteFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._pages: dict[str, bytes] = {}  # each page of the new site, with the digest of its sources if it has one

    def has(self, name: str, sources: bytes) -> bool:
        """Whether a page drawn from the same sources is here. If so it stays, and need not be written."""
        self._pages[name], path = sources, self.path / name
        if not self._is_taken(path):
            return False
        with path.open("rb") as file:
            _, seal, text = file.readline(), file.readline(), file.read()
        return seal == _seal(path, sources, text)

    def write(self, pages: Iterable[Page]) -> list[Path]:
        """The old chronicle stays whole until the new one is ready; then its pages, and nothing else, are replaced."""
        draft = self.path / DRAFT
        try:
            shutil.rmtree(draft, ignore_errors=True)  # left by a run that was killed, perhaps with the GM's pages
            draft.mkdir(parents=True)
            for name, words in pages:
                self._is_taken(path := self.path / name)
                sources, text = self._pages.setdefault(name, b""), words.encode()
                (draft / name).write_bytes(_signature(path) + _seal(path, sources, text) + text)
            for new in list(draft.iterdir()):
                new.replace(self.path / new.name)
            site = [self.path / name for name in self._pages]
            for old in filter(_is_ours, set(self.path.iterdir()).difference(site)):
                old.unlink()
            return site
        except OSError as error:
            raise CampaignError(
                f"Cannot write the chronicle in {self.path}: {error.strerror}.", files.advice_for(error)
            ) from error
        finally:
            shutil.rmtree(draft, ignore_errors=True)

    def _is_taken(self, path: Path) -> bool:
        """By an older page. Anything else there stops the writing."""
        if path.is_symlink() or ((exists := path.exists()) and not _is_ours(path)):
            raise CampaignError(
                f"{path} is in the way, and is not a page of a chronicle.", "Move it, or choose another folder."
            )
        return exists


def _signature(path: Path) -> bytes:
    """A mark in each page, unlike a list of them, cannot be lost. It names the file: a renamed copy is the user's."""
    return _comment(path, f"{path.name} is replaced whenever wot chronicle runs")


def _seal(path: Path, sources: bytes, text: bytes) -> bytes:
    """It covers the text too, so a page that was cut short or edited is not kept."""
    return _comment(path, sha256(sources + text).hexdigest()) if sources else b""


def _comment(path: Path, words: str) -> bytes:
    return _COMMENTS[path.suffix].format(words).encode(errors="replace")


def _is_ours(path: Path) -> bool:
    if path.suffix not in _COMMENTS or not path.is_file():
        return False
    signature = _signature(path).rstrip()  # git may have changed the line's ending
    with path.open("rb") as file:
        return file.read(len(signature)) == signature
