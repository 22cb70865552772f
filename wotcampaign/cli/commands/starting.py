"""Starting a campaign, and its house rules."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from wotcampaign.cli import options
from wotcampaign.cli.desk import Desk
from wotcampaign.cli.output import paint, print_json, print_table, say

if TYPE_CHECKING:
    from wotcampaign.app import Campaign
    from wotcampaign.app.base import Receipt


@click.command()
@click.argument("folder", metavar="[DIR]", type=click.Path(file_okay=False, path_type=Path), default="demo")
@options.as_json
def demo(folder: Path, as_json: bool) -> None:
    """Build the sample campaigns and their recaps."""
    from wotcampaign.cli.demo import build_samples

    built = build_samples(folder)
    if as_json:
        print_json({"campaigns": built})
        return
    for sample in built:
        say(f"{paint(sample['name'], 'strong')} ({sample['rules']} rules, {sample['rolls']} rolls)")
        say(paint(f"  Open a recap:        {sample['recaps'][-1]}"))
        say(paint(f"  Open the chronicle:  {sample['chronicle']}"))
        say(paint(f"  Try the commands:    wot -c {sample['file']} stats"))


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--name", type=options.PROSE, help="The campaign's title. Default: the file's name.")
@click.option(
    "--rules", type=click.Choice(["wot", "tiers"], case_sensitive=False), help="Skill + 5d6, or keep dice by tier."
)
@click.option("--domains", metavar="A,B,...", help="Your own domains, for the tiers rules.")
@click.option("--from", "log", metavar="LOG", type=click.Path(path_type=Path), help="Restore a JSONL export instead.")
@click.option("--rechain", is_flag=True, help="With --from: accept a log that you mended by hand.")
@options.as_json
@click.pass_obj
def init(
    desk: Desk,
    file: Path,
    name: str | None,
    rules: str | None,
    domains: str | None,
    log: Path | None,
    rechain: bool,
    as_json: bool,
) -> None:
    """Start a campaign in a new file."""
    from wotcampaign.app import Campaign

    if log and (name or rules or domains):
        raise click.UsageError("With --from, the name, rules and domains come from the log.")
    if log:
        Campaign.from_log(file, log, rechain=rechain).close()
    elif rules:
        Campaign.create(
            file, file.stem if name is None else name, rules, None if domains is None else domains.split(","), desk.when
        ).close()
    else:
        raise click.UsageError("Choose the rules: --rules wot or --rules tiers.")
    desk.move_to(file)
    sheets = desk.campaign.view().now
    if as_json:
        print_json({"file": str(file), "name": sheets.name, "rules": sheets.rules, "events": desk.campaign.last_id()})
        return
    say(paint(f"{'Restored' if log else 'Started'} {sheets.name} in {file}, under the {sheets.ruleset.title} rules."))
    if not log:
        program = "wot" if file.suffix == ".wot" and file.parent == Path() else f"wot -c {file}"
        example = f"{(*sheets.domains, 'Climbing')[0]}={sheets.ruleset.example_rating}"
        say(paint(f"Next: {program} character add NAME {example}, then: {program} play", "faint"))


@click.group()
def rules() -> None:
    """Show or set house rules and named difficulties."""


@rules.command("show")
@options.as_json
@options.with_campaign
def show_rules(campaign: "Campaign", as_json: bool) -> None:
    """Show the rules in force."""
    from wotcampaign.campaign.house_rules import MEANINGS, rule_label

    sheets = campaign.view().now
    house = {rule: getattr(sheets.house, rule) for rule in sheets.ruleset.house_rules}
    if as_json:
        print_json(
            {
                "rules": sheets.rules,
                "house_rules": house,
                "domains": sheets.domains,
                "difficulties": sheets.difficulties,
            }
        )
        return
    say(f"{paint(sheets.name, 'strong')}, under the {sheets.ruleset.title} rules")
    print_table(
        ["house rule", "meaning"],
        [(f"{rule}={rule_label(value)}", MEANINGS[rule]) for rule, value in house.items()],
        left=(0, 1),
    )
    if sheets.domains:
        say(paint(f"Domains: {', '.join(sheets.domains)}"))
    if sheets.difficulties:
        say(paint(f"Difficulties: {', '.join(f'{name}={number}' for name, number in sheets.difficulties.items())}"))


@rules.command("set")
@click.argument("settings", metavar="KEY=VALUE...", nargs=-1, required=True)
@options.replies
def set_rules(campaign: "Campaign", settings: tuple[str, ...]) -> "Receipt":
    """Set a house rule (ties=fail), or name a difficulty (Daunting=35).

    It binds later rolls and never regrades earlier ones. NAME=none forgets a named difficulty.
    """
    return campaign.set_rules(*settings)
