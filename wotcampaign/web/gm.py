"""What the GM's seat can send: any command that logs, as a form or as a line, and a few things besides."""

from itertools import islice
from urllib.parse import urlencode

from wotcampaign.app.file import CampaignFile
from wotcampaign.commands import LOGGING, preparing
from wotcampaign.commands.completion import Completions
from wotcampaign.commands.orders import Order
from wotcampaign.commands.running import carry_out
from wotcampaign.errors import CampaignError, Remedy
from wotcampaign.text import as_word, listed, visible
from wotcampaign.web.forms import Fields, order_of_form, order_of_line, text, uploaded
from wotcampaign.web.replies import NOT_ALLOWED, Reply, button, done, failed, revealed, said, sentences

# What the console shows, and the page that shows it here.
_PAGES = {
    "log": "story",
    "state": "party",
    "character list": "party",
    "stats": "records",
    "recap": "session",
    "session list": "session",
    "thread list": "threads",
    "prep": "./",
    "prep list": "./",
    "rules": "rules",
    "rules show": "rules",
    "help": "help",
    "?": "help",
}


def act(file: CampaignFile, name: str, key: str, fields: Fields) -> Reply:
    """The field `secret` is the Secret switch."""
    order = None
    try:
        secret = text(fields, "secret").lower() not in ("", "false", "off", "0")
        if name in _BESIDES:
            return _BESIDES[name](file, key, fields, secret)
        if name == "line":
            if page := _page_for(line := text(fields, "line")):
                return said(200, "", go=page)
            order = order_of_line(line, file.history().cast)
            if "since" in order.params and "since" in fields:
                order = order.changed(LOGGING, {"since": text(fields, "since")})
            if order.name in ("cost", "boon") and not order.params["roll"] and text(fields, "roll"):
                order = order.changed(LOGGING, {"roll": text(fields, "roll")})
        elif not (order := order_of_form(name, {field: value for field, value in fields.items() if field != "secret"})):
            return NOT_ALLOWED
        if secret and "secret" in order.params:
            order = order._replace(params=order.params | {"secret": True})
        elif secret and order.name.startswith(("session", "rules")):
            return _cannot_be_secret(order)
        receipt = carry_out(file, order, key)
        if order.name == "reveal":
            return revealed(receipt, file.history().now.session)
        return _with_next_step(done(receipt, order), order)
    except CampaignError as error:
        return failed(error, order, typed=name == "line" or name.startswith("prep"))


def _page_for(line: str) -> str | None:
    first, _, rest = line.strip().partition(" ")
    if first.lower() == "search" and not any(map(str.isdigit, rest)):  # with dice, Search is a skill
        return f"story?{urlencode({'find': rest})}"
    return _PAGES.get(" ".join(line.lower().split()))


def _cannot_be_secret(order: Order) -> Reply:
    anyway = button("Log it in the open", order.name, order.fields(), open=True)
    hint = "Sessions, arrivals and house rules cannot be secret."
    return said(409, "Secret is on, but the players would see this.", hint, asks=True, buttons=[anyway])


def _with_next_step(reply: Reply, order: Order) -> Reply:
    return reply._replace(body=reply.body | {"go": "session"}) if order.name == "session end" else reply


def _complete(file: CampaignFile, key: str, fields: Fields, secret: bool) -> Reply:
    found = Completions(LOGGING, file.history(), only_logging=True).of("secret " * secret + text(fields, "line")[:500])
    choices = [
        {"label": visible(choice), "word": as_word(choice), "typed": typed} for choice, typed in islice(found, 8)
    ]
    return Reply(200, {"choices": choices})


def _load_prep(file: CampaignFile, key: str, fields: Fields, secret: bool) -> Reply:
    """One line can be asked about, with buttons. Several are kept all or none."""
    if "\n" not in (lines := text(fields, "text").strip()):
        return act(file, "prep add", key, {"line": lines, "secret": "on" * secret})
    try:
        with file.transaction() as tx:
            return done(tx.once(key, lambda: preparing.load(tx, lines, secret=secret)))
    except CampaignError as error:
        return failed(error, typed=True)


def _import_party(file: CampaignFile, key: str, fields: Fields, secret: bool) -> Reply:
    """It is tried first, so that the GM sees how the columns were read before any player does."""
    from wotcampaign.app.importing.sheets import import_characters

    sure, npc, new = ("sure" in fields), ("npc" in fields), ("new" in fields)
    try:
        with uploaded(fields) as path, file.transaction(dry_run=not sure) as tx:
            # No key is needed: a second import of one file changes nothing.
            receipt = import_characters(tx, path, npc=npc, new=new, secret=secret)
    except CampaignError as error:
        ways = (part for part in error.advice if isinstance(part, Remedy) and part.words == "--new")
        buttons = [button(way.purpose.capitalize(), "character import", fields | {"new": "on"}) for way in ways]
        return said(409, error.message, sentences(error.advice), buttons=buttons)
    names = listed(dict.fromkeys(moment.character or "" for moment in receipt.moments))
    if sure or not names:
        return said(200, f"Read from the spreadsheet: {names}." if names else "Nothing has changed in the file.")
    lines = [f"{'Secret. ' * moment.secret}{moment.text}" for moment in receipt.moments[:40]]
    go_on = button("Log these sheets", "character import", fields | {"sure": "on"})
    hint = "\n".join(["", *lines, sentences(receipt.advice)])
    return said(409, f"The spreadsheet has {names}.", hint, asks=True, buttons=[go_on])


_BESIDES = {"complete": _complete, "prep load": _load_prep, "character import": _import_party}
