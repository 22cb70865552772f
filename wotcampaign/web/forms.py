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


def order_of_form(name: str, fields: Fields) -> Order | None:
    """Each field is named for a parameter, or for one box of a change: `changes.1.name`, `changes.1.value`."""
    whole, rows = Fields(), defaultdict[tuple[str, str], dict[str, str]](dict)
    for key, value in fields.items():
        if found := re.fullmatch(r"(\w+)\.(\w+)\.(\w+)", key):
            rows[found[1], found[2]][found[3]] = (value if isinstance(value, str) else ",".join(value)).strip()
        else:
            whole[key] = value
    for param in dict.fromkeys(param for param, _ in rows):
        whole[param] = [change for (of, _), row in rows.items() if of == param and (change := _change(row))]
    return Order.from_form(LOGGING, name, whole)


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


def _change(row: dict[str, str]) -> str:
    """As it would be typed. A `name` was typed in, and a `label` was on the page, so its row may be left blank."""
    name, most = row.get("name") or row.get("label"), row.get("most")
    value = row.get("value") or most
    if name and "=" in name:
        raise UsageError(f"{quoted(name)} is more than a name.", "Put the name in one box, and the number in the next.")
    if not name and value:
        raise UsageError(f"The value {quoted(value)} has no name beside it.", "Fill in the name, or clear the value.")
    if row.get("name") and not value and "bare" not in row:
        raise UsageError(f"{quoted(row['name'])} has no value beside it.", "Fill in the value, or clear the name.")
    if not (name and value):
        return row.get("name", "")
    return f"{name}{row.get('sign', '=')}{value}{row.get('unit', '')}{f'/{most}' if most else ''}"
