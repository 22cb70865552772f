"""Reading users' files, and writing files that appear whole or not at all."""

import codecs
import os
import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from wotcampaign import limits
from wotcampaign.errors import CampaignError, Remedy

SQLITE_HEADER = b"SQLite format 3\0"
_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16", codecs.BOM_UTF16_BE: "utf-16"}
_CODE_PAGES = ("cp1252", "cp1251", "cp1253", "cp1255", "cp1256", "cp874", "cp932", "gb18030", "cp949", "big5")


def bundled(name: str) -> Path:
    """A folder that ships: inside the package when installed, and perhaps beside it in a checkout."""
    package = Path(__file__).parent
    return package / name if (package / name).is_dir() else package.parent / name


def games() -> list[str]:
    """The names of the rulesets that ship."""
    return sorted(path.stem for path in bundled("rules").glob("*.toml"))


def read_limited(stream: BinaryIO, name: str) -> bytes:
    data = stream.read(limits.FILE + 1)
    if len(data) > limits.FILE:
        raise CampaignError(f"{name} is larger than {limits.FILE >> 20} MB.", "Split it into smaller files.")
    return data


def read_text(path: Path) -> str:
    with path.open("rb") as file:
        return decode(read_limited(file, str(path)), str(path))


def decode(
    data: bytes, name: str, encoding: str | None = None, guessed: Callable[[str, str], object] = lambda page, text: None
) -> str:
    """Text as editors and spreadsheets save it. If a code page is guessed, `guessed` is told it, and the text."""
    known = encoding or next((page for mark, page in _MARKS.items() if data.startswith(mark)), None)
    try:
        if known:
            return data.decode(known).removeprefix("\ufeff")
        with suppress(UnicodeError):
            return data.decode()
        text = data.decode(page := _code_page(data))
    except (UnicodeError, LookupError):
        raise not_text(name, encoding) from None
    guessed(page, text)
    return text


def _code_page(data: bytes) -> str:
    """A few accents are too little to go by, and are taken as Western. A word in another script is enough."""
    if not (word := re.search(rb"[\xc0-\xff]{3}|[\x80-\xff]{4}", data)):
        return "cp1252"
    import chardet

    nearby = data[data.rfind(b"\n", 0, word.start()) + 1 :]
    return chardet.detect(nearby, include_encodings=_CODE_PAGES, compat_names=False)["encoding"] or "cp1252"


def not_text(name: str, encoding: str | None) -> CampaignError:
    if encoding:
        message = f"{name} cannot be read with the encoding {encoding}."
        return CampaignError(message, "Name another, such as utf-8, utf-16, cp1252, cp1250 or cp1251.")
    return CampaignError(f"{name} is not text in a known encoding.", "Save it again as UTF-8.")


@contextmanager
def whole(path: Path, *, replace: bool = True, mode: int = 0o666) -> Iterator[Path]:
    """Yield a temporary name beside `path`. It becomes `path` only if the block ends well."""
    _check_target(path, replace)
    if path.is_symlink():  # write what it points to, and leave the link
        _check_target(path := path.resolve(), replace)
    draft = path.with_name(f".{os.urandom(6).hex()}.tmp")
    try:
        draft.touch(mode, exist_ok=False)
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        _check_target(path, replace)
        _move(draft, path)
        _sync_folder(path.parent)
    except OSError as error:
        raise CampaignError(f"Cannot write {path}: {error.strerror}.", advice_for(error)) from error
    finally:
        if draft.exists():
            draft.unlink()


def write(path: Path, parts: Iterable[bytes], *, replace: bool = True, mode: int = 0o666) -> None:
    with whole(path, replace=replace, mode=mode) as draft, draft.open("wb") as file:
        file.writelines(parts)


def advice_for(error: OSError) -> str:
    """What to do about a write that failed."""
    if sys.platform == "win32" and isinstance(error, PermissionError):
        return "If another program has it open, close it there. Or choose a folder that you can write to."
    return "Check that the folder exists, is writable and has room."


def refuse_strangers(path: Path, *marks: bytes) -> None:
    """Only what the program wrote is replaced unasked. It has a mark at its start, or near its end."""
    _check_target(path, replace=True)
    if not path.is_file() or not (size := path.stat().st_size):
        return
    with path.open("rb") as file:
        start = file.read(4096)
        file.seek(max(size - 4096, 0))
        if not start.startswith(marks) and not any(map(file.read().__contains__, marks)):
            raise CampaignError(
                f"{path} is already there, and is not a file of this kind that wotcampaign wrote.",
                "Choose another name.",
                Remedy("write over it", "--replace"),
            )


def _move(draft: Path, path: Path) -> None:
    """Windows moves no open file, and a virus scanner or a sync program opens each new one for a moment."""
    for _ in range(10 if sys.platform == "win32" else 0):
        with suppress(PermissionError):
            draft.replace(path)
            return
        time.sleep(0.1)
    draft.replace(path)


def _check_name(path: Path) -> None:
    """Windows would take NUL for a device, drop a last full stop, and hide `Book 2: Mist` inside a file `Book 2`."""
    if sys.platform == "win32":
        from pathvalidate import is_valid_filename

        if path.name and not is_valid_filename(path.name, "windows"):
            raise CampaignError(
                f"Windows cannot have a file named {path.name}",
                'Leave out < > : " | ? * and a full stop at the end, and avoid names such as CON, AUX and NUL.',
            )


def _check_target(path: Path, replace: bool) -> None:
    _check_name(path)
    if os.path.lexists(path) and not (replace and path.is_file()):
        raise CampaignError(f"{path} already exists.", "Choose another name.")
    if not replace and os.path.lexists(journal := f"{path}-journal"):  # SQLite would play it into the new file
        raise CampaignError(f"{journal} was left by an earlier campaign of that name.", "Choose another name.")
    # A campaign may go by any name, so look inside. Never call this while a transaction is open:
    # closing any handle on a database drops SQLite's locks on it.
    if replace and (path.name.lower().endswith((".wot", ".wot-journal")) or _is_database(path)):
        raise CampaignError(f"{path} is a campaign's file name, and is never overwritten.", "Choose another name.")


def _is_database(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(SQLITE_HEADER)) == SQLITE_HEADER


def _sync_folder(folder: Path) -> None:
    if os.name == "posix":  # Windows cannot open a folder
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)
