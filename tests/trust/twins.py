"""Two campaigns with one public story, played from a random script through the command line.

In a line, `{a}`, `{b}` and the like are filled in at random. `{new}` is the event that the step's first command
logged; `{roll}`, `{call}`, `{change}`, `{any}` and `{secret}` are earlier ones, by each twin's own ids. A value
written `<x|y>` is x for the first twin and y for the second. `{last}` is the number of the last prepared line.
Commands are separated by ` ; `.
"""

import re
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random

from tests.rules import salt
from wotcampaign import Campaign

WORDS = {
    "wot": {
        "trait": ["Climbing", "Stealth"],
        "rating": ["9", "12", "15"],
        "difficulty": ["14", "24", "27", "30", "33", "50"],
        "effect": ["-2", "+1", "-9"],
        "partly": ["near_miss"] * 2,
    },
    "tiers": {
        "trait": ["Climbing", "Stealth"],
        "rating": ["untrained", "trained", "expert"],
        "difficulty": ["8", "11", "14", "20"],
        "effect": ["-2", "+1tier", "-2tiers"],
        "partly": ["mixed"] * 2,
    },
    "salt": {
        "trait": ["Climbing", "Stealth"],
        "rating": ["Green", "Salted", "'Old Hand'", "Legend"],
        "difficulty": ["Fair", "Foul", "11", "20"],
        "effect": ["-2", "+1tier", "-2tiers"],
        "partly": ["mixed"] * 2,
    },
}
PARTY = ["Jain", "Mara", "Bran"]
DICE = ["65421", "33221", "66554", "21211", "54443", "11111", "66666", "66665", "12111"]
KINDS = {"roll": "roll", "call": "call", "character set": "change", "character condition": "change"}


class Twins:
    def __init__(self, wot, rules, seed):
        self.wot, self.rules, self.random = wot, rules, Random(seed)
        self.folders = [Path(name).resolve() for name in ("first", "second")]
        self.time = datetime(2026, 3, 1, 19, tzinfo=UTC)
        self.events = defaultdict(list)  # by kind: the pairs of ids
        self.moments = []  # the two logs' lengths after each step that they shared
        self.script, self.taken = [], set()
        for folder in self.folders:
            folder.mkdir()
            domains = None if rules == "wot" else ["Climbing", "Stealth", "Lore"]
            Campaign.create(
                folder / "mist.wot", "Mist", salt.FILE if rules == "salt" else rules, domains, self.time
            ).close()

    def run(self, twin, command):
        self.wot.monkeypatch.chdir(self.folders[twin])
        # Dice that the program rolls depend on the step alone, not on how many were rolled in secret.
        self.wot.monkeypatch.setattr("wotcampaign.app.file.SystemRandom", lambda: Random(len(self.script)))
        return self.wot.run(f"--when {self.time.isoformat()} {command}")

    def last_id(self, twin):
        with Campaign.open(self.folders[twin] / "mist.wot") as campaign:
            return campaign.last_id()

    def last_prepared(self, twin):
        with Campaign.open(self.folders[twin] / "mist.wot") as campaign:
            return str(campaign.list_prep()[-1].number)

    def step(self, template, twins=(0, 1)):
        """A secret can make the GM's command fail, so a step that either twin refuses is taken back in both."""
        self.time += timedelta(minutes=self.random.choice([1, 7, 45]))
        kinds = re.findall(r"{(roll|call|change|any|secret)}", template)
        if not all(self.events[kind] for kind in kinds):
            return
        pairs = {kind: self.random.choice(self.events[kind][-8:]) for kind in kinds}
        pairs["new"] = [self.last_id(twin) + 1 for twin in (0, 1)]
        line = template.format_map(self._words() | {kind: "<{}|{}>".format(*pair) for kind, pair in pairs.items()})
        self.script.append(line if len(twins) == 2 else f"(second only) {line}")
        for number, command in enumerate(line.split(" ; ")):
            own = {twin: re.sub(r"<(.*?)\|(.*?)>", rf"\{twin + 1}", command) for twin in twins}
            own = {
                twin: typed.replace("{last}", self.last_prepared(twin)) if "{last}" in typed else typed
                for twin, typed in own.items()
            }
            done = [twin for twin in twins if self.run(twin, own[twin]).status == 0]
            if len(done) < len(twins):
                assert not number or len(twins) == 2, f"{command} was refused"
                for twin in done:
                    assert self.run(twin, "undo").status == 0
                self.script[-1] += " (refused)"
                return
        self.taken.add(template)
        if len(twins) == 2:
            self.moments.append([self.last_id(twin) for twin in twins])
        if "{new}" not in template and not kinds and not re.search("undo|prep", template):
            shared = ["any", *(kind for start, kind in KINDS.items() if template.startswith(start))]
            for kind in ["secret"] if len(twins) == 1 else [] if "<" in template else shared:
                self.events[kind].append(pairs["new"])

    def _words(self):
        choose = self.random.choice
        a, b = self.random.sample(PARTY, 2)
        words = {"a": a, "b": b, "n": len(self.script), "dice": choose(DICE), "dice2": choose(DICE)}
        for name, choices in WORDS[self.rules].items():
            words[name], words[name + "2"] = self.random.sample(choices, 2)
        return words | {"last": "{last}", "session": choose([0, 1, 1, 2]), "late": choose(["", "", "", "--session 1"])}
