"""The line, forms with no syntax, and the GM's other pages."""

from base64 import b64encode
from random import Random

import pytest
from selectolax.lexbor import LexborHTMLParser

from tests.sharing.conftest import TOKEN, channel  # noqa: F401
from wotcampaign import Campaign
from wotcampaign.web.leaves import LEAVES


def labels(reply):
    return [button["label"] for button in reply["buttons"]]


def press(live, button):
    return live.gm(button["action"], **button["fields"])


def upload(name, text):
    return {"file_name": name, "file": b64encode(text.encode()).decode()}


def test_the_line_logs_what_the_console_does_and_asks_with_buttons(live, mist):
    assert live.line("mara 65211 up the wall")["message"] == "Mara rolls Climbing 12 vs 30: 27, near miss"
    assert live.line("jain 66666")["buttons"] == [{"label": "Boon…", "fill": "boon ", "roll": "7"}]
    asked = live.line("note The cook is a spy secret")
    assert labels(asked) == ["Secret. Note: The cook is a spy", "Note: The cook is a spy secret"]
    assert press(live, asked["buttons"][0])["message"] == "Secret: The cook is a spy"
    assert "Someone else has acted" in live.line("undo", since="5")["message"]
    assert live.line("search the cook")["go"] == "story?find=the+cook"


def test_a_result_that_asks_for_words_has_a_button_to_begin_each(serve, vale):
    live = serve(vale)
    mixed = live.line("bran body 11 33321")
    assert (mixed["hint"], mixed["buttons"]) == (
        "Bran’s could go either way.",
        [{"label": "Yes but…", "fill": "yes but ", "roll": "5"}, {"label": "No but…", "fill": "no but ", "roll": "5"}],
    )
    assert live.line(mixed["buttons"][1]["fill"] + "the rope holds")["message"] == "No, but… the rope holds"
    assert labels(live.line("bran body 11 11111")) == ["Cost…"]


def test_a_roll_is_struck_out_with_what_follows_from_it_in_one_tap(live, mist):
    live.line("mara 11111")
    live.line("cost the rope snaps")
    [together] = live.do("GM", "void", ids="6").json()["buttons"]
    assert together["label"] == "Strike them out together"
    assert press(live, together)["message"].startswith("Struck out:\nMara rolls")
    assert [moment.type for moment in mist.log(1)] == ["session_started", "call"]


def test_a_retry_with_secret_on_says_that_the_first_try_was_seen(live, mist):
    live.do("GM", "note", "the-same-tap", text="HUSH")
    again = live.do("GM", "note", "the-same-tap", text="HUSH", secret="on").json()
    assert again["hint"] == "It had landed before Secret was on, so the players have seen it."
    press(live, again["buttons"][0])
    assert "HUSH" not in live.get("Mara").text


def test_no_line_reaches_a_file(live, mist, tmp_path, wot):
    wot("--help")  # as in `wot serve`, the shell's own commands have joined the groups
    (tmp_path / "x.csv").write_text("Name,Climbing\nTam,9\n")
    (tmp_path / "x.txt").write_text("note From a file")
    before = mist.last_id(), sorted(tmp_path.iterdir())
    lines = "export -o y; backup y; rules export -o y; character import x.csv; prep load x.txt; init y.wot --rules wot"
    assert [line for line in lines.split("; ") if live.do("GM", "line", line=line).is_success] == []
    assert (mist.last_id(), sorted(tmp_path.iterdir())) == before


def test_the_secret_switch_hides_a_line_and_prep_or_else_asks(live, mist):
    live.gm("prep load", text="scene HUSH one\nnote HUSH two", secret="on")
    live.line("prep note HUSH three")
    for line, secret in (("next", ""), ("next", ""), ("next", "on"), ("mara climb 30 65211 HUSH", "on")):
        assert live.line(line, secret=secret)["message"].startswith("Secret: ")
    asked = live.line("session start HUSH", secret="on")
    assert (asked["message"], labels(asked)) == (
        "Secret is on, but the players would see this.",
        ["Log it in the open"],
    )
    assert "HUSH" not in live.get("Mara").text


def test_a_public_line_is_not_completed_from_secrets(live, mist):
    mist.set_traits("Mara", "Shadowwalk=9", secret=True)
    offered = [live.gm("complete", line="mara s", secret=secret)["choices"] for secret in ("", "on")]
    assert [[choice["word"] for choice in choices] for choices in offered] == [["Stealth"], ["Stealth", "Shadowwalk"]]


@pytest.mark.parametrize(
    ("action", "row", "message"),
    [
        ("condition", {"name": "Health-=3", "bare": "on"}, '"Health-=3" is more than a name.'),
        ("condition", {"name": "Stunned -2", "bare": "on"}, "Mara gains the condition Stunned (-2)"),
        ("condition", {"name": "Stunned", "value": "-2", "bare": "on"}, "Mara gains the condition Stunned (-2)"),
        ("pool", {"name": "Climbing=21"}, '"Climbing=21" is more than a name.'),
        ("pool", {"name": "Hit points", "most": "9"}, "Mara: Hit points 9/9"),
        ("pool", {"name": "Luck"}, '"Luck" has no value beside it.'),
        ("set", {"value": "3"}, 'The value "3" has no name beside it.'),
        ("item", {"name": "Knife (GM only)", "sign": "+=", "value": "1"}, "Secret: Mara gains Knife"),
    ],
)
def test_a_sheets_boxes_need_no_syntax(live, action, row, message):
    fields = {f"changes.0.{part}": value for part, value in row.items()}
    assert live.do("GM", f"character {action}", who="Mara", **fields).json()["message"] == message


def test_a_forms_hints_are_in_words_for_a_page(live, mist):
    curse = mist.set_conditions("Mara", "Cursed=-2").moment.id
    struck = live.gm("void", ids=str(curse))
    assert struck["hint"] == "Rolls already made stand. To grade one again, choose Edit under it, then “Grade again”."
    assert struck["message"].startswith("Struck out: Mara gains")
    assert press(live, struck["buttons"][0])["message"].startswith("Restored: Mara gains")
    for action, fields in (("character set", {"changes": "Climbing"}), ("character pool", {"changes": "Luck=9/3"})):
        hint = live.do("GM", action, who="Mara", **fields).json()["hint"]
        assert hint and "=" not in hint and "quotes" not in hint


def test_a_spreadsheet_is_shown_before_it_is_logged(live, mist, tmp_path):
    before = mist.last_id()
    asked = live.do(
        "GM", "character import", **upload("../../party.csv", "Name,Climbing,Notes\nTam,9,\n" + ",,\n" * 50_000)
    )
    assert (asked.json()["message"], mist.last_id()) == ("The spreadsheet has Tam.", before)
    assert press(live, asked.json()["buttons"][0])["message"] == "Read from the spreadsheet: Tam."
    assert live.seat("Tam")
    refused = live.do("GM", "character import", **upload("notes.xlsx", "PK\3\4 no workbook")).json()["message"]
    assert "notes.xlsx" in refused and "tmp" not in refused


def test_last_weeks_secret_is_listed_found_and_revealed(live, mist):
    secret = mist.note("The cook lies", secret=True).moment.id
    mist.void(mist.note("A slip").moment.id)
    live.line("prep note For later")
    mist.start_session()
    assert live.read("GM", "secrets", ".prose") == live.read("GM", "story?find=cook", ".prose") == ["The cook lies"]
    assert live.read("GM", "story?number=1", ".struck .prose, .struck button") == ["A slip", "Restore"]
    live.gm("reveal", ids=str(secret))
    assert live.read("GM", "secrets", ".quiet") == ["Nothing is hidden from the players."]
    assert "There is no session 9." in live.get("GM", "story?number=9").text


def test_an_older_secret_can_be_told_now(live, mist):
    note = mist.note("The cook lies", secret=True).moment.id
    spy = mist.add_character("Spy", {"Stealth": 19}, npc=True, secret=True).moment.id
    mist.start_session()
    assert labels(live.gm("reveal", ids=str(spy))) == []
    reply = live.gm("reveal", ids=str(note))
    assert "in the recap of session 1" in reply["hint"] and live.read("Mara", "", "#feed .prose") == []
    press(live, reply["buttons"][0])
    assert live.read("Mara", "", "#feed .prose") == ["The cook lies"]


def test_a_new_character_has_a_maximum_only_where_one_is_meant(live, mist):
    def pools(*rows):
        return {f"pools.{place}.{box}": value for place, row in enumerate(rows) for box, value in row.items()}

    rows = pools(
        {"label": "Health", "full": "True", "value": "9"},
        {"name": "XP", "value": "0"},
        {"name": "Favour", "value": "10"},
        {"name": "Luck", "value": "1", "most": "3"},
    )
    live.gm("character add", name="Tam", **rows)
    assert live.read("Tam", "", ".stepper > span") == ["Health 9/9", "XP 0", "Favour 10", "Luck 1/3"]
    live.gm("character pool", who="Tam", **{"changes.0.label": "Luck", "changes.0.was": "1", "changes.0.most": ""})
    assert "Luck 1" in live.read("Tam", "", ".stepper > span")
    refused = live.do("GM", "character add", name="Wil", **pools({"name": "XP", "most": "0"})).json()
    assert refused["message"] == "With a maximum of 0, XP could never rise."
    asked = live.do("GM", "character add", name="Wil", traits="Climbng=3", **rows).json()
    press(live, asked["buttons"][0])
    assert len(live.read("Wil", "", ".stepper > span")) == 4
    live.gm("undo")
    live.gm("character add", name="Spy", secret="on", **rows)
    assert [m.text for m in mist.log(players=True) if m.character in ("Wil", "Spy")] == []


def test_the_gm_is_shown_what_is_secret_and_who_reads_a_description(live, mist):
    spy = mist.add_character("Spy", {"Climbing": 9}, npc=True, secret=True).moment.id
    live.line("spy 65211")
    live.line("secret mara 65211")
    live.line("secret scene The lair")
    assert live.read("GM", "", ".answers .who") == ["Jain", "Mara Secret", "Spy Secret"]
    assert live.read("GM", "", "#heading .tag") == ["Secret scene"]
    assert live.read("Big screen", "", "#heading .tag, .answers .tag") == []
    for page, words in (("sheet?id=3", "the players"), ("moment?id=3", "the players"), (f"sheet?id={spy}", "only you")):
        assert f"Description, which {words} can read" in live.read("GM", page, ".label")


def test_a_reply_lists_what_was_logged_and_gives_no_options_to_type(live):
    assert live.line("character add Wolf Climbing=8 --npc --count 14")["message"].endswith("\nand 2 more events")
    assert [line.split()[0] for line in live.line("roll party")["message"].splitlines()] == ["Jain", "Mara"]
    hint = live.do("GM", "prep load", text="scene The ford\nThe reeds whisper.").json()["hint"]
    assert "secret note The reeds whisper." in hint and "--" not in hint
    for line in ("jain stealth 30 55511", "nobody 55511"):
        assert "--" not in (hint := live.line(line)["hint"]) and "=" not in hint
    live.gm("line", line="jain stealth 30 55511 rating 5")


def test_the_list_of_recaps_has_titles_alone(live):
    live.gm("session start", title="The ford", absent=["Jain"])
    assert live.read("Mara", "recaps/", ".recaps bdi")[0] == "Session 2: The ford"


def test_a_session_is_posted_once_and_the_webhook_is_on_no_page(live, mist, channel):  # noqa: F811
    mist.note("HUSH", secret=True)
    assert "not a webhook's address" in live.do("GM", "share", session="1", webhook="general").json()["message"]
    assert live.gm("share", session="1", webhook=channel.url)["message"].startswith("Posted session 1")
    assert live.read("GM", "session", "[data-action=share] button") == ["Update the post", "Forget the channel"]
    assert TOKEN not in live.get("GM", "session").text
    live.gm("session summary", text="They climbed.")
    live.gm("share", session="1")
    [post] = channel.messages.values()
    assert "They climbed." in post["content"] and "HUSH" not in str(post)
    live.gm("share", forget="on")
    assert live.read("GM", "session", "[data-action=share] .label") == ["The channel’s webhook"]


def test_a_backup_is_a_whole_campaign(live, mist, tmp_path):
    (copy := tmp_path / "copy.wot").write_bytes(live.get("GM", "download/backup").content)
    with Campaign.open(copy) as restored:
        assert restored.verify() == mist.last_id()


EVENING = """character add Tam; character add Spy --npc --secret; character pool party Health=9/9; session start One
scene Ford; call {trait} 20; tam {trait} 20 66666 --rating {rating}; boon A gift; cost A price
thread resolve price paid; roll Guard --npc --rating {rating}; character set tam {trait}={rating}
oppose tam {trait} 65421 spy 33216 --rating {rating}; call --close; character item tam Rope
character condition tam Hurt=-1; character condition tam Hurt=none; character rename tam Wil
character describe wil Tall; character known spy Pale; character player wil Kit; note Dusk; session leave wil
rules set Daunting=35 idle_hours=9; character retire wil --dead; prep note Later; session end"""


@pytest.mark.parametrize(("rules", "trait", "rating"), [("wot", "Climbing", 9), ("tiers", "Body", "trained")])
def test_every_page_opens_for_an_empty_campaign_and_after_corrections(serve, tmp_path, rules, trait, rating):
    def check_pages():
        pages = [("GM", page) for page in ("", *LEAVES, "story?number=0")]
        pages += [("Big screen", page) for page in ("", "recaps/", "recaps/0", "chronicle/index.html")]
        assert [page for page in pages if live.get(*page).status_code != 200] == []

    with Campaign.create(tmp_path / "new.wot", "New", rules) as campaign:
        live, random = serve(campaign), Random(3)
        check_pages()
        for line in EVENING.format(trait=trait, rating=rating).replace("\n", "; ").split("; "):
            live.gm("line", line=line)
        moments, gm = list(campaign.log()), live.seat("GM").path
        for moment in moments:
            assert "Save" in live.read("GM", f"moment?id={moment.id}", "button")
        assert all(live.read("GM", f"sheet?id={id}", "[aria-label='New item']") for id in (2, 3))
        for action in ("hide", "void"):
            for moment in random.sample(moments, 20):
                live.post(gm, action, {"ids": str(moment.id)})
            check_pages()


def test_reveal_asks_about_all_that_will_show(live, mist):
    mist.set_items("Jain", "Dagger", new=True, note="from Fain", secret=True)
    assert "Show this to the players? Jain gains Dagger — from Fain" in live.get("GM").text


def test_the_records_chart_the_partys_luck_for_the_campaign_or_one_session(live, mist):
    def trails(query=""):
        page = LexborHTMLParser(live.get("GM", f"records{query}").text)
        return [chart.attributes["aria-label"] for chart in page.css(".trail > svg")]

    mist.roll("Mara", "Climbing", 30, dice="66665")
    mist.roll("Guard", "Climbing", 30, dice="66665", npc=True, rating=9)
    mist.start_session()
    mist.roll("Mara", "Climbing", 30, dice="11121", secret=True)
    assert trails() == ["Mara was at best +12 and at worst 0, and ended at 0 pips"]
    assert trails("?number=2") == ["Mara was at best 0 and at worst −12, and ended at −12 pips"]
