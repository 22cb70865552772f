import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tests.reports.tales import tale
from wotcampaign.app import sharing
from wotcampaign.reports import picture

NAMES = ["session-1.png", "session-1.txt", "session-1.html"]
NOISE = "@everyone <@1> <#2> *a* _b_ ~c~ `d` ||e|| [f](https://h.invalid/a_b) </text> & 🎲🎲🎲🎲"


@pytest.fixture
def drawn(monkeypatch):
    """The SVG of the latest picture."""
    painted, paint = [], picture._paint
    monkeypatch.setattr(picture, "_paint", lambda svg: painted.append(svg) or paint(svg))
    return lambda: painted[-1]


def texts(svg):
    return [re.sub("[\u2068\u2069]", "", text.text) for text in ElementTree.fromstring(svg).findall(".//{*}text")]


def shared(campaign, session=None):
    return list(sharing.prepare(campaign._file.view(players=True), session).files.values())


def test_share_writes_three_files_and_replaces_only_its_own(wot, mist):
    assert wot.json("share")["files"] == NAMES
    assert Path(NAMES[2]).read_text("utf-8") == wot("recap -o -")
    mist.roll("Jain", "Climbing", 35)
    wot("share")
    for name in NAMES:
        (folder := Path(name[-3:])).mkdir()
        (folder / name).write_text("My own")
        assert "--replace" in wot.fails(f"share -o {folder}")
        assert [path.read_text() for path in folder.iterdir()] == ["My own"]
    assert "no session 7" in wot.fails("share 7")


def test_the_gms_view_is_never_shared(mist):
    with pytest.raises(ValueError, match="players"):
        sharing.prepare(mist._file.view())


def test_what_the_picture_and_the_message_say(vale, drawn):
    vale.summarise("They *lift* the gate.")
    vale.roll("Bran", "Body", 11, dice="66612", note="heaves")
    vale.roll("Ysolde", "Body", 11, dice="11111", note="looks back")
    _, message, _ = shared(vale)
    [date] = [text.removeprefix("Session 1 · ") for text in texts(drawn()) if "·" in text]
    assert texts(drawn()) == [
        *("THE VALE", "The old tower", f"Session 1 · {date}", "1", "Bran and Ysolde"),
        *("WORST MOMENT", "The Dark One’s eyes", "Ysolde", "looks back", "1 IN 7,776"),
        *("1 in 28", "BEST MOMENT", "Bran", "heaves", "Critical success", "Body: 18 vs 11"),
    ]
    assert re.findall(r'href="#die-(\d)"', drawn()) == list("1111166612")
    assert message.decode().split("\n\n") == [
        f"*The old tower*\n🎲 The Vale · Session 1 · {date}\nWith Bran and Ysolde",
        "📜 They lift the gate.",
        "⭐ Best moment\n▸ Bran — heaves\n"
        "▸ Body (Trained) vs Standard T11 · dice 6 6 6 (1) (2) · total 18 · critical success · 1 in 28",
        "👁️ Worst moment: The Dark One’s eyes!\n▸ Ysolde — looks back\n"
        "▸ Body (Expert) vs Standard T11 · dice 1 1 1 1 1 · total 5 · failure · 1 in 7,776",
        "🍀 Luck\n• Bran: lucky (only 1 evening in 28 has dice this high, though the results were not unusual)\n"
        "• Ysolde: very unlucky (only 1 evening in 7,776 has dice this low, and the results fell short)",
        "The whole story is in the attached page. Set down by wotcampaign.\n",
    ]


def test_the_longest_evening_fits_a_message_that_formats_nothing_and_mentions_nobody(tmp_path, drawn):
    with tale(tmp_path / "tale.wot", "tiers", say=lambda text: f"{text} {NOISE}"[:80]) as campaign:
        campaign.summarise(NOISE * 50, 1)
        for session in range(4):
            message = shared(campaign, session)[1].decode()
            assert len(message.encode("utf-16-le")) // 2 < 2000
            assert ("Best moment" in message) == ("Worst moment" in message) == (session in (1, 3))
            words = re.sub(r"https://\S+", "", message)
            assert re.findall(r"[*_~`|<\\]|@\w|\]\(|(?m:^[#>-])", words) == ["*", "*"]
            assert "🎲" not in drawn()
            assert any("<#2>" in text for text in texts(drawn()))


@pytest.mark.parametrize(
    "name", ["W" * 80, "Ann " * 20, "Щ" * 60, "林黛玉" * 20, "ليلى بنت أحمد " * 5, "i" * 40 + "M" * 40]
)
def test_any_name_stays_inside_the_picture(vale, drawn, visit, name):
    vale.rename_character("Bran", name)
    vale.start_session(name)
    for dice in ("66666", "11221"):
        vale.roll(name, "Body", 11, dice=dice, note=name * 4)
    shared(vale)
    # Only the words, as painted: no ink may come near either edge.
    words = drawn().replace("</style>", "rect, path, circle, ellipse, use { display: none; }</style>")
    left, right = visit("about:blank").page.evaluate(INK, list(picture._paint(words)))
    assert 30 < left < right < 1050


INK = """async bytes => {
  const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
  const pen = new OffscreenCanvas(image.width, image.height).getContext('2d');
  pen.drawImage(image, 0, 0);
  const {data} = pen.getImageData(0, 0, image.width, image.height), columns = new Set();
  for (let at = 0; at < data.length / 4; at++) if (data[4 * at + 3]) columns.add(at % image.width);
  return [Math.min(...columns), Math.max(...columns)];
}"""


def test_a_machine_with_no_fonts_gets_the_same_words(vale, monkeypatch):
    vale.rename_character("Bran", "Святослав")
    vale.roll("Святослав", "Body", 11, dice="66612", note="σηκώνει")
    expected, paint = shared(vale)[0], picture.svg_to_bytes
    monkeypatch.setattr(picture, "svg_to_bytes", lambda **options: paint(**options | {"skip_system_fonts": True}))
    assert shared(vale)[0] == expected
    vale.amend(6, note="ρίχνει")
    assert shared(vale)[0] != expected
