"""The `wot` command. It shows things, and nothing else: no rules, no SQL."""

import atexit
import gc
import io
import os
import sys
from importlib import import_module
from types import ModuleType

import click

from wotcampaign.cli.errors import report_error
from wotcampaign.cli.root import wot


class _NoPlugins(ModuleType):
    """Stands in for pydantic's loader of plugins, whose imports are a tenth of a roll's time even with plugins off."""

    NAME = "pydantic.plugin._loader"
    get_plugins = tuple

    def __getattr__(self, name: str) -> object:
        if name.startswith("__"):
            raise AttributeError(name)
        sys.modules.pop(self.NAME, None)  # a later pydantic wants more of it, and gets the real one
        return getattr(import_module(self.NAME), name)


def spare_start_up() -> None:
    """Start-up is most of a command's time.

    Spare it the collector's passes over freshly imported modules, on the way in and on the way out, and pydantic's
    search of every installed package for plugins.
    """
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    sys.modules.setdefault(_NoPlugins.NAME, _NoPlugins(_NoPlugins.NAME))


def main() -> None:
    spare_start_up()
    words = sys.argv[1:]
    if sys.platform == "win32":
        from wotcampaign.cli import windows

        windows.mend_streams()
        words = windows.regrouped(words)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a reply must not fail after its roll is saved
    try:
        # Left to find the words itself, click on Windows would expand * and ~ and % in the text of a note.
        sys.exit(wot.main(words, prog_name="wot", standalone_mode=False))
    except click.Abort:
        sys.exit(130)
    except Exception as error:
        if os.environ.get("WOT_TRACEBACK"):
            raise
        sys.exit(report_error(error))
