"""Each chart is read back from its geometry, where y grows downwards, and compared with the dice."""

import re
from math import atan2, degrees, hypot, sqrt

import pytest
from selectolax.lexbor import LexborHTMLParser

DEVIATION = sqrt(5 * 35 / 12)  # of 5d6, whose mean is 17.5


@pytest.fixture
def page(mist):
    """Each roll needs a sum of 18, which is an even chance."""
    for name, dice in [("Jain", "66653"), ("Mara", "43211"), ("Jain", "55211"), ("Jain", "66541")]:
        mist.roll(name, "Climbing", 30, rating=12, dice=dice)
    return LexborHTMLParser(mist.recap().text)


def numbers(node, attribute):
    return [float(number) for number in re.findall(r"-?[\d.]+", node.attributes[attribute])]


def heights(node):
    """Above the axis."""
    return [50 - y for y in numbers(node, "points")[1::2]]


def test_the_luck_chart_rises_with_good_dice_on_one_scale(page):
    jain, mara = page.css(".trail polyline")
    pip = heights(jain)[1] / 8.5
    assert 45 < 9.5 * pip < 50  # the highest point is near the top
    assert heights(jain) == pytest.approx([pips * pip for pips in (0, 8.5, 5, 9.5, 9.5)], abs=0.2)
    assert heights(mara) == pytest.approx([pips * pip for pips in (0, -6.5, -6.5)], abs=0.2)
    assert [numbers(line, "points")[::2] for line in (jain, mara)] == [[0, 150, 450, 600, 600], [0, 300, 600]]
    edge = [DEVIATION * sqrt(rolls) * pip for rolls in (0, 1, 2, 3, 3)]
    assert heights(page.css_first(".trail .band")) == pytest.approx([*edge, *(-y for y in edge[::-1])], abs=0.2)


def test_the_luck_chart_says_what_it_draws(mist):
    for kept in (27, 16, 7, 13, 20, 18):
        mist.roll("Mara", "Climbing", 30, sum=kept)
    trail = LexborHTMLParser(mist.recap().text).css_first(".trail")
    assert trail.css_first("p").text() == "Mara"
    assert (
        trail.css_first("svg").attributes["aria-label"] == "Mara was at best +10 and at worst −7, and ended at −4 pips"
    )


def test_the_seal_runs_clockwise_from_the_top_with_longer_rays_for_better_dice(page):
    rays = {}
    for path in page.css(".seal .ray"):
        ends, tone = numbers(path, "d"), re.search(r"ray-(\w+)", path.attributes["class"])[1]
        for x, y in zip(ends[2::4], ends[3::4], strict=True):
            rays[round(degrees(atan2(x, -y))) % 360] = tone, hypot(x, y)
    assert rays == {
        angle: (tone, pytest.approx(66 + 8 * (kept - 17.5) / DEVIATION, abs=0.1))
        for angle, tone, kept in [(0, "success", 26), (90, "failure", 11), (180, "partial", 14), (270, "success", 22)]
    }


def check_columns(chart, actual, expected):
    """Bars and their numbers are what happened, and lines what was expected, on the scale of the bars."""
    bars, lines = chart.css("rect"), chart.css(".expected")
    unit = max(numbers(bar, "height")[0] for bar in bars) / max(actual)
    assert [text.text() for text in chart.css("text")] == list(map(str, actual))
    assert [numbers(bar, "height")[0] / unit for bar in bars] == pytest.approx(actual, abs=0.02)
    assert [(64 - numbers(bar, "y")[0]) / unit for bar in bars] == pytest.approx(actual, abs=0.02)
    assert [(64 - numbers(line, "d")[1]) / unit for line in lines] == pytest.approx(expected, abs=0.02)


def test_outcomes_are_drawn_against_their_odds(page):
    chances = [throws / 7776 for throws in (1, 251, 3636, 2706, 1126, 56)]  # sums from 30, 25, 18, 14, 9 and 5
    jain, mara, _ = page.css("svg.columns")
    check_columns(jain, [0, 1, 1, 1, 0, 0], [3 * chance for chance in chances])
    check_columns(mara, [0, 0, 0, 0, 1, 0], chances)
    assert "Strong success 1, expected 0.1. Success 1, expected 1.4." in jain.attributes["aria-label"]


def test_faces_are_drawn_against_a_fair_share(page):
    check_columns(page.css("svg.columns")[-1], [5, 2, 2, 2, 4, 5], [20 / 6] * 6)


def test_the_table_of_figures(page):
    assert [cell.text() for cell in page.css(".totals dd")] == ["4", "2", "2.0"]
    assert [[cell.text() for cell in row.css("th, td")] for row in page.css(".figure-table tbody tr:first-child")] == [
        ["Jain", "3", "2 of 3", "1.5"],
        ["Mara", "1", "0 of 1", "0.5"],
    ]
