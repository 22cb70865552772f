"""Seeded campaigns of any length, with calls, notes, changes, secrets and corrections."""

from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random
from typing import NamedTuple

from wotcampaign import Campaign
from wotcampaign.app.transaction import Transaction
from wotcampaign.campaign.belongings import PoolChanged
from wotcampaign.campaign.calls import DifficultyCalled
from wotcampaign.campaign.narration import NoteWritten, SceneSet
from wotcampaign.campaign.traits import TraitChanged

SKILLS = ("Climbing", "Stealth", "Sword", "Lore", "Riding", "Notice", "Healing", "Barter")
WORDS = "the a tower river night road inn wolf storm gate lantern ferry oath ash crow mist stair coin bell".split()  # noqa: SIM905


class Shape(NamedTuple):
    characters: int = 5
    session_rolls: int = 50
    corrections: int = 2  # for each 50 rolls
    seed: int = 1


def build(path: Path, rolls: int, shape: Shape) -> None:
    random = Random(shape.seed)
    with Campaign.create(path, "Benchmark", "wot") as campaign:
        campaign.random = random
        with campaign.action("setup"):
            for number in range(shape.characters):
                skills = {skill: random.randint(8, 20) for skill in SKILLS}
                campaign.add_character(f"Hero {number}", skills, player=f"Player {number % 6}")
            campaign.set_pools("party", "Health=20/20")
        sessions = -(-rolls // shape.session_rolls)
        for made in range(0, rolls, 50):
            time = datetime.now(UTC) - timedelta(days=sessions - 1 - made // shape.session_rolls)
            campaign.clock = lambda time=time: time
            with campaign.action("play") as tx:
                if made % shape.session_rolls == 0:
                    campaign.start_session(_words(random, 3))
                recent = [_beat(campaign, tx, random) for _ in range(10)]
            for id in random.sample([id for ids in recent for id in ids], shape.corrections):
                _correct(campaign, id, random)
        campaign.set_rules("idle_hours=0")


def _beat(campaign: Campaign, tx: Transaction, random: Random) -> list[int]:
    """A call, five rolls, and some of what goes on around them."""
    cast = list(tx.sheets.characters.values())
    extras = (
        (0.2, SceneSet(title=_words(random, 3))),
        (0.7, NoteWritten(text=_words(random, 20))),
        (0.4, PoolChanged(character=random.choice(cast).id, name="Health", by=random.randint(-4, 4))),
        (0.1, TraitChanged(character=random.choice(cast).id, name=random.choice(SKILLS), to=random.randint(8, 20))),
        (1.0, DifficultyCalled(trait=random.choice(SKILLS), difficulty=random.randint(22, 38))),
    )
    for chance, event in extras:
        if random.random() < chance:
            tx.record(event, secret=random.random() < 0.04)
    ids = []
    for _ in range(5):
        dice = [random.randint(1, 6) for _ in range(5)]
        note = _words(random, 4) if random.random() < 0.2 else None
        name, trait = random.choice(cast).name, event.trait
        ids.append(campaign.roll(name, trait, dice=dice, note=note, secret=random.random() < 0.03).moment.id)
    return ids


def _correct(campaign: Campaign, id: int, random: Random) -> None:
    match random.randrange(3):
        case 0:
            campaign.amend(id, mod=random.choice([-2, 1, 3]))
        case 1:
            campaign.star(id)
        case _:
            campaign.void(id)
            campaign.undo()


def _words(random: Random, count: int) -> str:
    return " ".join(random.choices(WORDS, k=count))
