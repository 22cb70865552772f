"""Starting a campaign, and its house rules."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from wotcampaign import files
from wotcampaign.cli.options import PATH, UserPath, with_file
from wotcampaign.cli.output import answer, paint, print_json, say, say_all, table
from wotcampaign.cli.workspace import Workspace, campaign_file
from wotcampaign.commands import options
from wotcampaign.commands.rules import rules
from wotcampaign.text import as_word, listed, visible

if TYPE_CHECKING:
    from wotcampaign.app.file import CampaignFile


@click.command()
@click.argument("folder", metavar="[DIR]", type=UserPath(file_okay=False), default="demo")
@options.as_json
def demo(folder: Path, as_json: bool) -> None:
    """Build the sample campaigns and their recaps."""
    from wotcampaign.cli.demo import build_samples

    root = click.get_current_context().find_root().command
    assert isinstance(root, click.Group)
    built = build_samples(root, folder)
    if as_json:
        return print_json({"campaigns": built})
    for sample in built:
        say(f"{paint(sample['name'], 'strong')} ({sample['rules']} rules, {sample['rolls']} rolls)")
        say(paint(f"  Open a recap:        {sample['recaps'][-1]}"))
        say(paint(f"  Open the chronicle:  {sample['chronicle']}"))
        say(paint(f"  Try the commands:    wot -c {as_word(sample['file'])} stats"))


@click.command()
@click.argument("file", type=PATH)
@click.option("--name", type=options.PROSE, help="The campaign's title. Default: the file's name.")
@click.option("--rules", metavar="RULES", help=f"{listed(files.games(), 'or')}; or a TOML file of your own rules.")
@click.option("--domains", metavar="A,B,...", help="Your own domains, for rules that have them.")
@click.option("--from", "log", metavar="LOG", type=PATH, help="Restore a JSONL export instead.")
@click.option("--rechain", is_flag=True, help="With --from: accept a log that you mended by hand.")
@options.as_json
@click.pass_obj
def init(
    workspace: Workspace,
    file: Path,
    name: str | None,
    rules: str | None,
    domains: str | None,
    log: Path | None,
    rechain: bool,
    as_json: bool,
) -> None:
    """Start a campaign in a new file."""
    from wotcampaign.app import upkeep

    if log and (name or rules or domains):
        raise click.UsageError("With --from, the name, rules and domains come from the log.")
    file = campaign_file(file)
    if log:
        upkeep.restore(file, log, rechain)
    elif rules:
        own = None if domains is None else domains.split(",")
        upkeep.create(file, file.stem if name is None else name, rules, own, workspace.when)
    else:
        raise click.UsageError(f"Choose the rules: {listed((f'--rules {game}' for game in files.games()), 'or')}.")
    workspace.move_to(file)
    sheets = workspace.file.history().now
    lines = [
        paint(f"{'Restored' if log else 'Started'} {sheets.name} in {file}, under the {sheets.ruleset.title} rules.")
    ]
    if not log:
        program = "wot" if file.suffix == ".wot" and file.parent == Path() else f"wot -c {as_word(str(file))}"
        lines += [paint(f"Next: {program} character add NAME {sheets.example_trait}, then: {program} play", "faint")]
    events = workspace.file.log.last_id()
    answer(as_json, {"file": str(file), "name": sheets.name, "rules": sheets.rules, "events": events}, lines)


@rules.command("show")
@with_file
def show_rules(file: "CampaignFile", as_json: bool) -> None:
    """Show the rules in force."""
    from wotcampaign.campaign.house_rules import MEANINGS, rule_label

    sheets = file.history().now
    game, margins = sheets.ruleset, sheets.ruleset.margins(sheets.house)
    house = {rule: getattr(sheets.house, rule) for rule in game.house_rules}
    if as_json:
        named = {"domains": sheets.domains, "difficulties": sheets.difficulties}
        return print_json({"rules": sheets.rules, "house_rules": house, **named})
    say(f"{paint(sheets.name, 'strong')}, under the {game.title} rules")
    rows = ((f"{rule}={rule_label(value)}", MEANINGS[rule]) for rule, value in house.items())
    say_all(table(["house rule", "meaning"], rows, left=(0, 1)))
    bands = [
        f"{each.label} from {margins[key]}" if key in margins else each.label for key, each in game.outcomes.items()
    ]
    lists = {
        "Outcomes, by margin": bands,
        "Tiers": [f"{tier} ({keeps})" for tier, keeps in game.tiers.items()],
        "Domains": sheets.domains,
        "Difficulties": [f"{name}={number}" for name, number in sheets.difficulties.items()],
    }
    say_all(paint(f"{title}: {', '.join(parts)}") for title, parts in lists.items() if parts)


@rules.command("export")
@click.option("-o", "--output", metavar="FILE", type=PATH, help="Default: standard output.")
@click.option("--rules", "game", metavar="RULES", help=f"{listed(files.games(), 'or')}. Default: the campaign's.")
@options.as_json
@click.pass_obj
def export_rules(workspace: Workspace, output: Path | None, game: str | None, as_json: bool) -> None:
    """Print the rules as a TOML file, to edit and give to init --rules."""
    import tomllib

    from wotcampaign.app.rules import blank_sheets, write_rules

    text = write_rules(blank_sheets(game) if game else workspace.file.history().now)
    if output:
        files.write(output, [text.encode()], replace=False)
    if as_json:
        print_json(tomllib.loads(text))
    elif output:
        say(paint(f"Wrote {output}."))
    else:
        click.echo(visible(text).encode(), nl=False)
