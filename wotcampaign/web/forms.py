"""From what the GM's page sends to an Order."""

import re
from base64 import b64decode
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from wotcampaign.commands import LOGGING
from wotcampaign.commands.orders import Cast, Order
from wotcampaign.commands.typed import arguments
from wotcampaign.errors import CampaignError, UsageError
from wotcampaign.text import quoted

Fields = dict[str, str | list[str]]
_BOX = re.compile(r"(\w+)\.(\w+)\.(\w+)")


def order_of_form(name: str, fields: Fields) -> Order | None:
    """Each field is named for a parameter, or for one box of a change: `changes.1.name`, `changes.1.value`."""
    whole = {key: value for key, value in fields.items() if not _BOX.fullmatch(key)}
    return Order.from_form(LOGGING, name, {**whole, **changes_of(fields)})


def changes_of(fields: Fields) -> dict[str, list[str]]:
    """Each parameter's rows of boxes, as they would be typed."""
    rows, changes = defaultdict[tuple[str, str], dict[str, str]](dict), defaultdict[str, list[str]](list)
    for key, value in fields.items():
        if found := _BOX.fullmatch(key):
            rows[found[1], found[2]][found[3]] = (value if isinstance(value, str) else ",".join(value)).strip()
    for (param, _), row in rows.items():
        changes[param] += filter(None, _pool_edits(row) if "was" in row else [_change(row)])
    return changes


def order_of_line(line: str, cast: Cast) -> Order:
    """Only the commands that log are known here, so no line can name a file."""
    if not (order := Order.of(LOGGING, arguments(LOGGING, line, cast))):
        raise UsageError("That line has nothing to log.", "See “How to type”, at the top of the page.")
    return order


def text(fields: Fields, name: str) -> str:
    if not isinstance(value := fields.get(name, ""), str):
        raise UsageError(f"The form gives its {name} more than once.")
    return value


@contextmanager
def uploaded(fields: Fields) -> Iterator[Path]:
    """The file that a form sent, in a folder that does not last. Only its last name is taken from the form."""
    name = re.sub(r"[^\w ()-]+(?=.*\.)|[^\w .()-]+", "_", text(fields, "file_name"))[-80:].strip(". ")
    try:
        data = b64decode(text(fields, "file"), validate=True)
    except ValueError:
        data = b""
    if not data or not name:
        raise UsageError("No file came with the form, or it is empty.", "Choose a file.")
    with TemporaryDirectory() as folder:
        (path := Path(folder, name)).write_bytes(data)
        try:
            yield path
        except CampaignError as error:
            error.message = error.message.replace(str(path), name)
            raise


def _pool_edits(row: dict[str, str]) -> list[str]:
    """Only the boxes that were changed are sent. A pool loses its maximum by starting afresh as a counter."""
    name, most = row.get("label", ""), row.get("most")
    if most == "":
        return [f"{name}=none", f"{name}={row.get('value') or row['was']}"]
    return [f"{name}=/{_maximum(name, most)}" if most and "value" not in row else _change(row)]


def _maximum(name: str, most: str) -> str:
    if re.fullmatch(r"[-+]?0+", most):
        hint = "Give a larger maximum. A counter, such as XP, needs none."
        raise UsageError(f"With a maximum of 0, {name} could never rise.", hint)
    return most


def _change(row: dict[str, str]) -> str:
    """As it would be typed. A `name` was typed in, and a `label` was on the page, so its row may be left blank."""
    name = row.get("name") or row.get("label")
    value = row.get("value") or row.get("most")
    most = row.get("most") or (value if "full" in row else None)
    if name and "=" in name:
        raise UsageError(f"{quoted(name)} is more than a name.", "Put the name in one box, and the number in the next.")
    if not name and value:
        raise UsageError(f"The value {quoted(value)} has no name beside it.", "Fill in the name, or clear the value.")
    if row.get("name") and not value and "bare" not in row:
        raise UsageError(f"{quoted(row['name'])} has no value beside it.", "Fill in the value, or clear the name.")
    if not (name and value):
        return row.get("name", "")
    return f"{name}{row.get('sign', '=')}{value}{row.get('unit', '')}{f'/{_maximum(name, most)}' if most else ''}"
