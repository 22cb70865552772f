"""Sessions."""

from typing import TYPE_CHECKING, Any

import click

from wotcampaign.cli import options
from wotcampaign.cli.output import paint, print_json_array, say

if TYPE_CHECKING:
    from wotcampaign.app import Campaign
    from wotcampaign.app.base import Receipt


@click.group()
def session() -> None:
    """Start, end and list sessions."""


@session.command()
@click.argument("title", nargs=-1, type=options.PROSE)
@click.option("--number", metavar="N", type=int, help="Its number. Default: the next.")
@click.option(
    "--absent", multiple=True, type=options.CHARACTER, help="Leave a character out of the party; repeat for more."
)
@options.as_json
@options.with_campaign
def start(campaign: "Campaign", title: tuple[str, ...], as_json: bool, **given: Any) -> None:
    """Start the next session, and print a brief for it."""
    options.reply(campaign.start_session(" ".join(title), **given), as_json)
    if not as_json:
        _brief(campaign)


def _brief(campaign: "Campaign") -> None:
    from wotcampaign.campaign.facts import fact_label, facts
    from wotcampaign.cli.sheets import SECRET, show_threads

    state = campaign.state()
    previous = campaign.view().previous_session(state.sheets.session)
    if highlights := [] if previous is None else campaign.highlights(previous):
        say(paint("Last time", "strong"))
    for highlight in highlights:
        mark = SECRET if highlight.moment.secret or highlight.moment.veiled else ""
        say(" " * 6 + paint(" ".join(highlight.text.split())) + paint(mark, "secret"))
    if state.sheets.threads:
        say(paint("Open threads", "strong"))
        show_threads(state)
    conditions = [
        paint(f"{who.name}: {fact_label(*key, value)}") + paint(SECRET if key in state.secrets(who) else "", "secret")
        for who in state.characters
        for key, value in facts(who).items()
        if key[0] == "condition" and who.status == "active"
    ]
    if conditions:
        say("\n      ".join([paint("Standing conditions", "strong"), *conditions]))


@session.command()
@options.replies
def end(campaign: "Campaign") -> "Receipt":
    """End the session. Notes and sheet changes still join it."""
    return campaign.end_session()


@session.command()
@options.replies
def resume(campaign: "Campaign") -> "Receipt":
    """Carry on with the last session, after its end or a long pause."""
    return campaign.resume_session()


@session.command()
@click.argument("text", nargs=-1, required=True, type=options.PROSE)
@options.one_session("Summarise an earlier session.")
@options.replies
def summary(campaign: "Campaign", text: tuple[str, ...], session: int | None) -> "Receipt":
    """Write the summary that opens the session's recap."""
    return campaign.summarise(" ".join(text), session)


@session.command()
@click.argument("id")
@click.argument("title", nargs=-1, type=options.PROSE)
@options.replies
def split(campaign: "Campaign", id: str, title: tuple[str, ...]) -> "Receipt":
    """Divide two evenings logged as one: a new session starts at event ID."""
    return campaign.split_session(id, " ".join(title))


@session.command("list")
@options.players
@options.as_json
@options.with_campaign
def list_sessions(campaign: "Campaign", players: bool, as_json: bool) -> None:
    """List the sessions."""
    from wotcampaign.cli.moments import show_moment

    openings = campaign.sessions(players=players)
    current = openings[-1] if campaign.view(players).now.session_open else None
    if as_json:
        print_json_array(
            opening.json() | {"number": opening.session, "open": opening is current} for opening in openings
        )
        return
    for opening in openings:
        show_moment(opening._replace(note="open") if opening is current else opening)
