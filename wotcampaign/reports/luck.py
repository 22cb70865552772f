"""Luck roll by roll, as geometry for the luck chart and the seal. Templates do the drawing."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from math import ceil, cos, sin, sqrt, tau
from typing import NamedTuple

from wotcampaign.campaign.rolls import Roll
from wotcampaign.campaign.telling import Moment
from wotcampaign.dice import THROWS
from wotcampaign.rules.outcomes import TONES

WIDTH, HEIGHT = 600, 100  # a luck chart's own units; the page stretches it to fit
POINTS = 200  # more would not show
RAYS = 96


class Point(NamedTuple):
    """Luck so far, in the whole-number units of a tally's Line."""

    turn: int
    surplus: int
    variance: int


class Ray(NamedTuple):
    luck: float  # in standard deviations
    tone: str
    name: str


class Trail(NamedTuple):
    """One character's luck as SVG paths."""

    line: str
    band: str  # where ordinary luck stays
    last: float  # in pips above the average
    highest: float
    lowest: float


@dataclass
class Luck:
    """Each character's running luck, by the table's turns. NPCs are left out."""

    turns: int = 0
    points: dict[str, list[Point]] = field(default_factory=dict)
    rays: list[Ray] = field(default_factory=list)

    def add(self, moments: Iterable[Moment]) -> "Luck":
        for moment in moments:
            if moment.roll and type(moment.event) is Roll:
                self.count(moment.event, moment.character or "", moment.roll.npc)
        return self

    def count(self, roll: Roll, name: str, npc: bool) -> None:
        if variance := roll.variance:
            self.turns += 1
            surplus, tone = (roll.sum or 0) * THROWS - roll.mean, TONES.get(roll.ruling or roll.outcome or "", "plain")
            self.rays.append(Ray(surplus / sqrt(variance), tone, name))
            if not npc:
                points = self.points.get(name) or self.points.setdefault(name, [Point(0, 0, 0)])
                points.append(Point(self.turns, points[-1].surplus + surplus, points[-1].variance + variance))

    def trails(self, names: Iterable[str]) -> dict[str, Trail]:
        """Drawn to one scale, so that they can be compared."""
        luck = {name: self.points[name] for name in names if name in self.points}
        furthest = (max(abs(p.surplus), sqrt(p.variance)) for points in luck.values() for p in points)
        reach = 1.08 * max(furthest, default=1)

        def path(points: Iterable[tuple[int, float]]) -> str:
            return " ".join(f"{x / self.turns * WIDTH:.0f},{(1 - y / reach) * HEIGHT / 2:.1f}" for x, y in points)

        drawn = {}
        for name, points in luck.items():
            shown = [*points[: -1 : ceil(len(points) / POINTS)], points[-1], points[-1]._replace(turn=self.turns)]
            edge = [(point.turn, sqrt(point.variance)) for point in shown]
            pips = [point.surplus / THROWS for point in points]
            line = path((point.turn, point.surplus) for point in shown)
            band = path([*edge, *((x, -y) for x, y in reversed(edge))])
            drawn[name] = Trail(line, band, pips[-1], max(pips), min(pips))
        return drawn

    def seal(self, only: str | None = None) -> dict[str, str]:
        """A path for each tone: one ray a roll, clockwise from the top, and longer for luckier dice."""
        rays = [ray for ray in self.rays if only in (None, ray.name)]
        shown = rays[:: ceil(len(rays) / RAYS) or 1]
        paths = defaultdict[str, str](str)
        for place, (luck, tone, _) in enumerate(shown):
            x, y = sin(tau * place / len(shown)), -cos(tau * place / len(shown))
            tip = 66 + 8 * max(-1.75, min(2.6, luck))
            paths[tone] += f"M{48 * x:.1f} {48 * y:.1f}L{tip * x:.1f} {tip * y:.1f}"
        return dict(paths)
