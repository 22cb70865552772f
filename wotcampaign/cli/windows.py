"""Makes Windows' shells, consoles and pipes behave as the commands expect."""

import errno
import io
import os
import re
import sys
from typing import Any

# Between NULs, which no argument holds: bare words, of which the first opens a single quote and the last closes it.
_QUOTED = re.compile(r"(?<![^\0])'(\S*?)'(?![^\0])")


def regrouped(words: list[str]) -> list[str]:
    """The Command Prompt knows no single quotes. Left in, they would make `'secret: he lies'` a public note."""
    return _QUOTED.sub(lambda found: found[1].replace("\0", " "), "\0".join(words)).split("\0") if words else []


def mend_streams() -> None:
    """A file or a pipe gets UTF-8, where it would get a code page with no room for most names."""
    from colorama import just_fix_windows_console

    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        stream = getattr(sys, name)
        if stream and stream is getattr(sys, f"__{name}__") and not _is_console(stream):
            raw = _Redirected(stream.fileno(), mode, closefd=False)
            buffer = io.BufferedReader(raw) if mode == "r" else io.BufferedWriter(raw)
            encoding = stream.encoding if os.environ.get("PYTHONIOENCODING") else "utf-8"
            setattr(sys, name, io.TextIOWrapper(buffer, encoding, line_buffering=name == "stderr"))
    just_fix_windows_console()  # or the older console prints the codes of the colours


def _is_console(stream: io.TextIOWrapper) -> bool:
    return not isinstance(getattr(stream.buffer, "raw", stream.buffer), io.FileIO)


class _Redirected(io.FileIO):
    def isatty(self) -> bool:
        return False  # NUL says that it is

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            if error.errno == errno.EINVAL:  # how Windows says that the reader has gone
                raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE)) from error
            raise
