"""What is read or taken away from the table: recaps, the chronicle and a backup."""

import re
import zlib
from datetime import datetime
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

from wotcampaign.app import pages, sharing
from wotcampaign.app.chronicle import Bookmark, Edition
from wotcampaign.app.file import CampaignFile
from wotcampaign.app.review import only_secrets_since
from wotcampaign.reports.templates import builtin
from wotcampaign.store.integrity import back_up
from wotcampaign.store.log import Tip


class Chronicle:
    """The players' chronicle, made when it is asked for. No secret has it made again, or the wait would tell."""

    def __init__(self) -> None:
        self._tip: Tip = (0, "")
        self._pages: dict[str, bytes] = {}  # compressed
        self._bookmark: Bookmark | None = None

    def page(self, file: CampaignFile, name: str) -> str | None:
        tip = file.log.tip()  # first: if a write slips in, it is merely looked at again
        if not only_secrets_since(file.history(), self._tip):
            self._draw(Edition(file.history(players=True), builtin(), self._bookmark))
        self._tip = tip
        return zlib.decompress(self._pages[name]).decode() if name in self._pages else None

    def _draw(self, edition: Edition) -> None:
        drawn = {name: zlib.compress(text.encode(), 1) for name, text in edition.pages()}
        self._pages, self._bookmark = {name: self._pages[name] for name in edition.kept} | drawn, edition.bookmark


def recap(file: CampaignFile, number: str, gm: bool = False) -> str | None:
    return pages.recap(file.view(not gm), int(number)).text if _is_a_session(file, number) else None


def shared(file: CampaignFile, number: str, kind: str) -> bytes | None:
    """One of the three files for the group's chat."""
    made = sharing.prepare(file.view(players=True), int(number)).files if _is_a_session(file, number) else {}
    return made.get(f"session-{number}.{kind}")


def for_the_gm(file: CampaignFile, name: str) -> tuple[str, bytes] | None:
    """A download, and the name to save it under."""
    if name == "backup":
        with TemporaryDirectory() as folder:
            back_up(file.database, copy := Path(folder, "copy.wot"))
            return f"{file.path.stem}-backup-{datetime.now():%Y-%m-%d}.wot", copy.read_bytes()
    if name in ("chronicle.zip", "chronicle-gm.zip"):
        return name, _zipped(Edition(file.history(players="gm" not in name), builtin()))
    if (found := re.fullmatch(r"session-(\d+)(-gm)?\.html", name)) and (text := recap(file, found[1], bool(found[2]))):
        return name, text.encode()
    if (found := re.fullmatch(r"session-(\d+)\.(png|txt)", name)) and (data := shared(file, found[1], found[2])):
        return name, data
    return None


def _is_a_session(file: CampaignFile, number: str) -> bool:
    return any(str(opening.session) == number for opening in file.view(players=True).sessions())


def _zipped(edition: Edition) -> bytes:
    with ZipFile(data := BytesIO(), "w", ZIP_DEFLATED, compresslevel=1) as site:
        for name, text in edition.pages():
            if name not in site.NameToInfo:
                site.writestr(name, text)
    return data.getvalue()
