"""Values kept between runs, in the user's own cache folder. One that is lost or damaged is only worked out again."""

import pickle
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

import jinja2
import markdown_it
from platformdirs import user_cache_path

from wotcampaign import files
from wotcampaign.errors import CampaignError

MOST = 8  # files; the oldest go


def recall(key: str) -> Any:
    """None unless this very release left it."""
    with suppress(OSError):
        seal, _, data = _path(key).read_bytes().partition(b"\n")
        return pickle.loads(data) if seal == _seal(data) else None


def remember(key: str, value: object) -> None:
    path, data = _path(key), pickle.dumps(value)
    with suppress(OSError, CampaignError):
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        files.write(path, [_seal(data) + b"\n" + data], mode=0o600)
        for old in sorted(path.parent.glob("*.cache"), key=lambda each: each.stat().st_mtime)[:-MOST]:
            old.unlink()


@cache
def program() -> bytes:
    code = Path(files.__file__).parent.rglob("*.py")
    templates = (path for path in files.bundled("templates").rglob("*") if path.is_file())
    libraries = f"{jinja2.__version__} {markdown_it.__version__}".encode()
    return sha256(libraries + b"".join(path.read_bytes() for path in (*sorted(code), *sorted(templates)))).digest()


def _path(key: str) -> Path:
    return user_cache_path("wotcampaign", appauthor=False) / f"{sha256(ascii(key).encode()).hexdigest()[:32]}.cache"


def _seal(data: bytes) -> bytes:
    return sha256(program() + data).hexdigest().encode()
