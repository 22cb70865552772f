"""The Jinja environment that every page, and the live table, is drawn with."""

import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from functools import cache, lru_cache
from operator import attrgetter
from pathlib import Path
from typing import Any

from jinja2 import ChoiceLoader, Environment, FileSystemBytecodeCache, FileSystemLoader, PrefixLoader, StrictUndefined
from markupsafe import Markup

from wotcampaign import files
from wotcampaign.campaign.effects import effect_label
from wotcampaign.campaign.facts import Change, fact_label, facts_of
from wotcampaign.campaign.recap.highlights import one_in
from wotcampaign.errors import CampaignError
from wotcampaign.reports.compiler import Compiler
from wotcampaign.reports.direction import isolated, isolated_html
from wotcampaign.reports.markdown import linked_html, literal, note_html, note_markdown, note_text
from wotcampaign.rules.odds import percent
from wotcampaign.rules.ruleset import rating_label
from wotcampaign.text import counted, listed


def environment(overrides: Path | None = None, *, markdown: bool = False) -> Environment:
    """A file in `overrides` replaces the template of its name, which it can still reach as `builtin/NAME`."""
    if overrides and not overrides.is_dir():
        raise CampaignError(f"There is no folder {overrides}.", "Give --templates a folder of your own templates.")
    builtin = FileSystemLoader(files.bundled("templates"))
    own = [FileSystemLoader(overrides)] if overrides else []
    jinja = Environment(
        loader=ChoiceLoader([*own, builtin, PrefixLoader({"builtin": builtin})]),
        autoescape=not markdown,
        finalize=_as_markdown if markdown else None,
        undefined=StrictUndefined,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    if not markdown:
        jinja.code_generator_class = Compiler
    with suppress(OSError, RuntimeError):  # a machine with no folder for temporary files compiles them each time
        kind = "md" if markdown else "html"
        settings = max(path.stat().st_mtime_ns for path in Path(__file__).parent.glob("*.py"))  # an upgrade changes it
        jinja.bytecode_cache = FileSystemBytecodeCache(pattern=f"wotcampaign-{settings}-{kind}-%s.cache")
    jinja.filters.update(
        markdown=note_markdown if markdown else note_html,
        plain=note_text,
        linked=linked_html,
        apart=isolated,
        counted=counted,
        listed=listed,
        rating=rating_label,
        percent=percent,
        signed=signed,
        luck=attrgetter("luck_sentence"),
        isolated=str if markdown else isolated_html,
        change=change_words,
        date=long_date,
    )
    jinja.globals.update(effect_label=effect_label, fact_label=fact_label, one_in=one_in, remembered=remembered)
    jinja.globals.update(once=once, facts_of=facts_of)
    return jinja


@cache
def builtin(markdown: bool = False) -> Environment:
    """The environment with no overrides, compiled once for a process that draws many pages."""
    return environment(markdown=markdown)


@contextmanager
def drawing(overrides: Path | str | None, *, markdown: bool = False) -> Iterator[Environment]:
    """A user's own template can fail in any way that Python can. Say where, without a traceback."""
    try:
        yield builtin(markdown) if overrides is None else environment(Path(overrides), markdown=markdown)
    except CampaignError:
        raise
    except Exception as error:
        if overrides is None:
            raise
        frames = [frame for frame in traceback.extract_tb(error.__traceback__) if not frame.filename.endswith(".py")]
        where = f"{frames[-1].filename}, line {frames[-1].lineno}" if frames else f"in {overrides}"
        raise CampaignError(f"The template {where} failed: {error}", "Correct it, or leave out --templates.") from error


def remembered(macro: Callable[[Any], str]) -> Callable[[Any], str]:
    """For art that is drawn again and again from the same one value."""
    recall = lru_cache(maxsize=8192)(macro)
    return lambda value: macro(value) if isinstance(value, list) else recall(value)


def once(macro: Callable[[Any], str]) -> Callable[[Any], str]:
    """For a moment, which the story and the replay both show. Each is held, so that no other can take its id."""
    drawn: dict[int, tuple[Any, str]] = {}

    def recall(moment: Any) -> str:
        if not (found := drawn.get(id(moment))):
            if len(drawn) > 2048:
                drawn.clear()
            found = drawn[id(moment)] = moment, macro(moment)
        return found[1]

    return recall


def signed(number: float) -> str:
    return f"{round(number):+,}".replace("-", "−") if round(number) else "0"


def change_words(change: Change) -> str:
    if change.kind == "description":
        return "a new description"
    if change.kind == "known":
        return "players know more"
    return f"gained {change}" if change.before is None and change.kind != "player" else str(change)


def long_date(time: datetime) -> str:
    return f"{time.day} {time:%B} {time.year}"


def _as_markdown(value: Any) -> Any:
    return value if isinstance(value, Markup) else isolated(literal(str(value)))
