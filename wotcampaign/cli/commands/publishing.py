"""Pages for sharing."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from wotcampaign.cli.options import PATH, replace, with_file
from wotcampaign.cli.output import answer, paint, print_json, program, progress, say
from wotcampaign.commands import options
from wotcampaign.errors import CampaignError, Remedy
from wotcampaign.text import counted, listed

if TYPE_CHECKING:
    from wotcampaign.app.file import CampaignFile

_OTHER_FORMATS = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".epub", ".png", ".jpg", ".jpeg", ".csv", ".xlsx", ".json")
_templates = click.option(
    "--templates", metavar="DIR", type=PATH, help="Templates to use in place of the built-in ones."
)


def _publishes(command: options.Function) -> options.Function:
    gm = click.option("--gm", is_flag=True, help="Include the secrets. Not for players.")
    open_it = click.option("--open", "open_it", is_flag=True, help="Open it when it is written.")
    return gm(_templates(open_it(with_file(command))))


@click.command()
@click.argument("session", type=int, required=False)
@click.option("-o", "--output", metavar="FILE", type=PATH, help="Default: session-N.html. A dash prints it.")
@click.option("--format", type=click.Choice(["html", "md"]), help="Default: md if FILE ends in .md, else html.")
@replace
@_publishes
def recap(
    file: "CampaignFile",
    session: int | None,
    output: Path | None,
    format: str | None,
    replace: bool,
    gm: bool,
    templates: Path | None,
    open_it: bool,
    as_json: bool,
) -> None:
    """Write a session's recap, by default the latest, as one file."""
    from wotcampaign.app import pages

    if output and (suffix := output.suffix.lower()) in _OTHER_FORMATS:
        how = (
            "For a PDF, write the page, open it in a browser and print it."
            if suffix == ".pdf"
            else "Name a .html or a .md file."
        )
        raise CampaignError(
            f"A recap cannot be written as {suffix}.", how, Remedy("write the page and open it", "recap --open")
        )
    if str(output) == "-" and (as_json or open_it):
        raise click.UsageError("With -o - the recap is printed, so there is no file to open or report.")
    format = format or ("md" if output and output.suffix.lower() in (".md", ".markdown") else "html")
    name, text = pages.recap(file.view(not gm), session, format, templates)
    if str(output) == "-":
        return click.echo(text.encode(), nl=False)
    path = output or Path(name)
    pages.save_recap(path, text, replace)
    _announce(path, [path], gm, open_it, as_json)


@click.command()
@click.option("-o", "--output", metavar="DIR", type=PATH, help="Default: chronicle, or chronicle-gm.")
@_publishes
def chronicle(
    file: "CampaignFile", output: Path | None, gm: bool, templates: Path | None, open_it: bool, as_json: bool
) -> None:
    """Write the whole campaign as a static site.

    An older chronicle in DIR is replaced. Other files there are left alone.
    """
    from wotcampaign.app.chronicle import write_chronicle

    folder = output or Path("chronicle-gm" if gm else "chronicle")
    history = file.history(not gm)
    with progress("Writing the chronicle", history.whole_tally.rolls) as advance:
        written = write_chronicle(history, folder, templates, advance)
    _announce(folder / "index.html", written, gm, open_it, as_json)


@click.command()
@click.argument("session", type=int, required=False)
@click.option("-o", "--output", metavar="DIR", type=PATH, default=".", help="Default: this folder.")
@click.option("--discord", metavar="URL", help="Post them through this webhook, and remember it.")
@click.option("--post", is_flag=True, help="Post them through the webhook that is remembered.")
@click.option("--again", is_flag=True, help="Post them, though the last try got no answer and may have arrived.")
@click.option("--forget", is_flag=True, help="Forget the webhook, and do nothing else.")
@replace
@_templates
@click.option("--open", "open_it", is_flag=True, help="Open their folder.")
@with_file
def share(
    file: "CampaignFile",
    session: int | None,
    output: Path,
    discord: str | None,
    post: bool,
    again: bool,
    forget: bool,
    replace: bool,
    templates: Path | None,
    open_it: bool,
    as_json: bool,
) -> None:
    """Write a picture, a message and the recap for the group's chat.

    They are of the latest session by default, and never hold a secret. Nothing is sent unless you ask. Posting a
    session a second time edits its first post. Any other post that is out of date is edited too.
    """
    from wotcampaign.app import sharing

    sends = discord is not None or post or again
    if forget:
        if sends:
            raise click.UsageError("Choose between posting and --forget.")
        sharing.set_webhook(file, None)
        return answer(as_json, {"webhook": False}, ["No webhook is remembered now."])
    shared = sharing.prepare(file.view(players=True), session, templates)
    written = sharing.save(shared, output, replace)
    if not as_json:
        say(f"Wrote {listed(paint(path, 'strong') for path in written)}. Secrets are left out.")
    posted = sharing.post(file, shared, discord, again=again) if sends else None
    if as_json:
        how = {"edited": bool(posted and posted.edited), "refreshed": posted.refreshed if posted else []}
        print_json({"session": shared.session, "files": list(map(str, written)), "posted": sends} | how)
    elif posted:
        say(paint(posted.words))
        if discord:
            say("The webhook is remembered. " + Remedy("post through it next time", "share --post").typed(program()))
    else:
        command = f"share {shared.session} {'--post' if sharing.has_webhook(file) else '--discord URL'}"
        purpose = "bring its post in Discord up to date" if sharing.is_posted(file, shared.session) else "post them"
        say(f"Nothing was sent: drag them into the chat. {Remedy(purpose, command).typed(program())}")
    if open_it:
        _open(output)


def _announce(page: Path, written: list[Path], gm: bool, open_it: bool, as_json: bool) -> None:
    more = f" and {counted(len(written) - 1, 'more file')}" if len(written) > 1 else ""
    audience = paint("The GM's copy: it holds the secrets.", "secret") if gm else "Secrets are left out."
    document = {"file": str(page), "files": list(map(str, written)), "gm": gm}
    answer(as_json, document, [f"Wrote {paint(page, 'strong')}{more}. {audience}"])
    if open_it:
        _open(page)


def _open(path: Path) -> None:
    import webbrowser

    if not webbrowser.open(path.resolve().as_uri()):
        say(f"No browser was found. Open {paint(path.resolve())} yourself.", err=True)
