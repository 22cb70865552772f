"""Calls, rolls and odds."""

from typing import TYPE_CHECKING, Any

import click

from wotcampaign.cli import options
from wotcampaign.cli.output import paint, print_json, say
from wotcampaign.text import is_modifier

if TYPE_CHECKING:
    from wotcampaign.app import Campaign
    from wotcampaign.app.base import Receipt


@click.command()
@click.argument("words", metavar="[TRAIT] DIFFICULTY", nargs=-1, type=options.ATTEMPT)
@click.option("--close", is_flag=True, help="Close the open call instead.")
@options.new
@options.note
@options.records
@options.as_json
@options.with_campaign
def call(
    campaign: "Campaign", words: tuple[str, ...], close: bool, as_json: bool, new: bool, note: str | None, **where: Any
) -> None:
    """Call a difficulty, and see the party's chances.

    Rolls answer it until the next call, scene or session.
    """
    from wotcampaign.campaign.names import trait_and_difficulty
    from wotcampaign.cli.sheets import show_chances

    if close == bool(words):
        raise click.UsageError("Give a difficulty, or --close by itself.")
    if close:
        return options.reply(campaign.close_call(**where), as_json)
    sheets = campaign.view().now
    trait, difficulty = trait_and_difficulty(sheets, words)
    difficulty = difficulty or str(sheets.ruleset.default_difficulty or "")
    if not difficulty:
        raise click.UsageError(f"The call has no difficulty. Add one, as in: call {trait} 30")
    receipt = campaign.call(trait, difficulty, new=new, note=note, **where)
    called = receipt.moment.json()["trait"]
    chances = campaign.odds("party", called, difficulty, session=where["session"]) if called else None
    options.reply(receipt, as_json, odds=[row.json() for row in chances.rows] if chances else [])
    if chances and not as_json:
        show_chances(chances)


@click.command()
@click.argument("character", type=options.WHO)
@click.argument("words", metavar="[TRAIT] [DIFFICULTY]", nargs=-1, type=options.ATTEMPT)
@click.option("--dice", metavar="65421", help="The five dice from the table.")
@click.option("--sum", metavar="N", help="The sum of the dice that count.")
@click.option("--total", metavar="N", help="The total, with rating and modifiers.")
@options.mod
@click.option("--rating", metavar="R", help="Use this rating or tier, not the sheet's.")
@click.option("--npc", is_flag=True, help="Take the name as typed, for someone with no sheet.")
@options.note
@options.records
@options.replies
def roll(campaign: "Campaign", character: str, words: tuple[str, ...], **given: Any) -> "Receipt":
    """Log a roll. With no dice given, the program rolls.

    What is left out comes from the open call. A difficulty given here binds only this roll.
    For CHARACTER, "party" has the program roll for everyone at the table.
    """
    from wotcampaign.campaign.names import trait_and_difficulty
    from wotcampaign.dice import looks_like_dice

    rest = []
    for word in words:
        if looks_like_dice(word) and given["dice"] is None:
            given["dice"] = word
        elif is_modifier(word):
            if given["mod"] != "0":
                raise click.UsageError(f"The roll has two modifiers, {given['mod']} and {word}. Add them up.")
            given["mod"] = word
        else:
            rest.append(word)
    trait, difficulty = trait_and_difficulty(campaign.view().now, rest)
    if character.lower() != "party":
        return campaign.roll(character, trait, difficulty, **given)
    for_one = [given.pop(name) for name in ("dice", "sum", "total", "rating", "npc")]
    if any(for_one):
        raise click.UsageError("Each of the party needs their own dice, as in: group Jain 65421 Mara 33216")
    return campaign.group_roll(None, trait, difficulty, **given)


@click.command()
@click.argument("words", metavar="[NAME DICE]...", nargs=-1, type=options.CHARACTER)
@options.mod
@options.note
@options.records
@options.replies
def group(campaign: "Campaign", words: tuple[str, ...], **given: Any) -> "Receipt":
    """Answer the open call for several characters in one line.

    DICE is 65421, =34 for a total, or "roll". With no names, the program rolls for the whole party.
    """
    if len(words) % 2:
        raise click.UsageError("Give each name its dice, as in: group Jain 65421 Mara =27 Bran roll")
    throws = [(name, None if hand == "roll" else hand) for name, hand in zip(words[::2], words[1::2], strict=True)]
    return campaign.group_roll(throws, **given)


@click.command()
@click.argument(
    "words", metavar="NAME TRAIT [DICE] NAME [TRAIT] [DICE]", nargs=-1, required=True, type=options.ANY_NAME
)
@click.option("--rating", metavar="R", help="The second is an NPC with no sheet, and this rating.")
@click.option("--odds", "only_odds", is_flag=True, help="Show the chances and log nothing.")
@options.note
@options.records
@options.as_json
@options.with_campaign
def oppose(
    campaign: "Campaign",
    words: tuple[str, ...],
    only_odds: bool,
    as_json: bool,
    rating: str | None,
    session: int | None,
    **given: Any,
) -> None:
    """Set two characters against each other: the higher total wins.

    A tie changes nothing. Give dice or =TOTAL for both sides, or the program rolls for both.
    A modifier such as +2 goes after that side's trait.
    """
    from wotcampaign.dice import looks_like_dice
    from wotcampaign.rules.odds import percent

    names: list[str] = []
    hands: list[str | None] = [None, None]
    mods = ["0", "0"]
    for word in (word for word in words if word != "vs"):
        side = len(names) > 2
        is_hand = looks_like_dice(word) or word.startswith("=") or word == "roll"
        if is_hand and hands[side] is None:
            hands[side] = word
        elif is_modifier(word) and mods[side] == "0":
            mods[side] = word
        elif is_hand or is_modifier(word):
            raise click.UsageError(f"One side has {hands[side] if is_hand else mods[side]} and also {word}. Give one.")
        else:
            names.append(word)
    if len(names) not in (3, 4) or hands.count(None) == 1:
        raise click.UsageError(
            'Type it like: oppose Mara Stealth 65421 Jain Notice 33216. For one side, "roll" stands for dice.'
        )
    sides = (names[0], names[1], names[2], names[3] if len(names) == 4 else None)
    odds = campaign.opposed_odds(*sides, mods=mods, rating=rating, session=session)
    if not only_odds:
        hands = [None if hand == "roll" else hand for hand in hands]
        options.reply(
            campaign.opposed_roll(*sides, hands=hands, mods=mods, rating=rating, session=session, **given),
            as_json,
            odds=odds,
        )
    elif as_json:
        print_json(odds)
    if not as_json:
        wins, ties, losses = (percent(odds[key], odds["out_of"]) for key in ("wins", "ties", "losses"))
        say(paint(f"      Chances: {odds['first']} {wins}, a tie {ties}, {odds['second']} {losses}."))


@click.command()
@click.argument("words", metavar="[CHARACTER | RATING] [TRAIT] [DIFFICULTY]", nargs=-1, type=options.ANY_NAME)
@click.option(
    "--rules",
    type=click.Choice(["wot", "tiers"], case_sensitive=False),
    help="Give RATING DIFFICULTY, with no campaign.",
)
@options.mod
@options.players
@options.as_json
def odds(words: tuple[str, ...], rules: str | None, mod: str, players: bool, as_json: bool) -> None:
    """Show exact chances, and log nothing.

    With no character, the whole party's. What is left out comes from the open call.
    """
    from wotcampaign.app.calling import rating_odds
    from wotcampaign.cli.sheets import show_chances

    if rules and len(words) != 2:
        raise click.UsageError("With --rules, give a rating and a difficulty: odds 12 30 --rules wot")
    chances = (
        rating_odds(words[0], words[1], rules, mod)
        if rules
        else click.get_current_context().obj.campaign.odds_for(words, mod=mod, players=players)
    )
    if as_json:
        print_json(chances.json())
    else:
        say(paint(chances.label, "strong"))
        show_chances(chances)
