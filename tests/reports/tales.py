"""Seeded campaigns that use everything a page can show."""

from datetime import UTC, datetime
from random import Random

from wotcampaign import Campaign

EVENING = datetime(2026, 3, 6, 19, 30, tzinfo=UTC)
TRAITS = {"wot": ("Climbing", "Stealth"), "tiers": ("Body", "Mind")}
RATINGS = {"wot": (9, 12, 16, 20), "tiers": ("untrained", "trained", "proficient", "expert")}
TARGETS = {"wot": (27, 30, 33, 36), "tiers": (8, 11, 14, 17)}
NAMES = ("Mara", "Jain", "Ilse al’Korr")


def begin(path, rules, name="The Salt Road"):
    campaign = Campaign.create(path, name, rules, when=EVENING)
    campaign.clock, campaign.random = lambda: EVENING, Random(0)
    return campaign


def tale(path, rules, seed=1, *, say=lambda text: text, meddle=lambda campaign: None, rolls=12):
    """Three sessions, the second with no rolls. `say` dresses all users' text; `meddle` runs between actions."""
    chance, campaign = Random(seed), begin(path, rules, say("The Salt Road"))
    names, (trait, other) = [say(name) for name in NAMES], TRAITS[rules]

    def hand():
        return [chance.randint(1, 6) for _ in range(5)]

    def roll(dice=None, name=None):
        target, note = chance.choice(TARGETS[rules]), chance.choice([None, say("over the wall")])
        return campaign.roll(name or chance.choice(names), trait, target, dice=dice or hand(), note=note)

    def answer_a_call():
        campaign.call(other, chance.choice(TARGETS[rules]), note=say("slick with weed"))
        for name in names:
            meddle(campaign)
            campaign.roll(name, other, dice=hand())

    def curse_and_lift():
        campaign.set_conditions(names[0], f"{say('Cursed')}=-2", note=say("the mark"))
        roll(name=names[0])
        campaign.set_conditions(names[0], f"{say('Cursed')}=none")

    actions = [
        answer_a_call,
        curse_and_lift,
        lambda: campaign.scene(say("The causeway")),
        lambda: campaign.note(say("The tide is **out**.")),
        lambda: campaign.star(campaign.note(say("A bell rings.")).moment.id),
        lambda: campaign.set_pools("party", f"{say('Health')}-=1", note=say("the cold")),
        lambda: campaign.set_items(names[1], f"{say('Rope')}+=1"),
        lambda: campaign.set_traits(names[2], f"{other}+=1", note=say("practice")),
        lambda: campaign.opposed_roll(names[0], trait, names[1], hands=(hand(), hand()), note=say("a race")),
        lambda: campaign.cost(say("It knows her name."), roll=roll("11111").moment.id),
        lambda: campaign.resolve_thread(campaign.open_thread(say("Who rang?")).moment.id, note=say("the wind")),
        lambda: roll("66666"),
        lambda: campaign.amend(roll().moment.id, outcome="success", reason=say("fair is fair")),
        lambda: campaign.roll(say("A guard"), trait, TARGETS[rules][0], npc=True, rating=RATINGS[rules][1], sum=14),
        *[roll] * rolls,
    ]
    for name in names:
        ratings = {trait: chance.choice(RATINGS[rules]), other: chance.choice(RATINGS[rules])}
        campaign.add_character(name, ratings, player=say("Sam"), description=say("Owes the river a debt."))
        campaign.set_pools(name, f"{say('Health')}=12/12")
        meddle(campaign)
    campaign.add_character(say("The ferryman"), {trait: RATINGS[rules][0]}, npc=True)
    for number in (1, 2, 3):
        campaign.start_session(say(f"Chapter {number}"), absent=[names[1]] if number == 2 else [])
        for action in [actions[3]] if number == 2 else chance.sample(actions, len(actions)):
            meddle(campaign)
            action()
        if number == 1:
            campaign.summarise(say("They *crossed*."))
        if number == 3:
            campaign.rename_character(names[0], say("Mara Venn"))
            campaign.retire_character(names[2], "dead", note=say("holding the door"))
        campaign.end_session()
        meddle(campaign)
    return campaign


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}
