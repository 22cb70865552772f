from wotcampaign.campaign.recap.beats import LONG_SESSION, scenes


def arranged(campaign, featured=()):
    return [
        (scene.opening and scene.opening.text, [(beat.kind, [m.type for m in beat.moments]) for beat in scene.beats])
        for scene in scenes(list(campaign.log(1))[1:], featured)
    ]


def test_a_call_and_its_answers_are_one_beat(mist):
    mist.call("Climbing", 30)
    mist.roll("Jain")
    mist.note("The rope frays.")
    mist.roll("Mara")
    mist.note("They reach the top.")
    mist.roll("Mara", "Stealth", 25)
    mist.roll("Jain")  # a late answer stays in its place
    alone = [("single", ["note"]), ("single", ["roll"]), ("single", ["roll"])]
    assert arranged(mist) == [(None, [("call", ["call", "roll", "note", "roll"]), *alone])]


def test_a_contest_and_changes_with_one_reason_are_beats(mist):
    mist.scene("The race")
    mist.opposed_roll("Jain", "Climbing", "Mara")
    mist.set_pools("party", "XP+=5", note="for the night")
    mist.set_items("Mara", "Rope")
    changes = [("changes", ["pool_changed"]), ("changes", ["item_changed"])]
    assert arranged(mist) == [("The race", [("contest", ["contest", "roll", "roll"]), *changes])]


def test_a_change_to_the_whole_party_or_a_run_of_taps_is_told_once(mist):
    mist.set_pools("party", "XP=5")
    mist.set_traits("party", "Climbing+=1")
    for change in ("+=1", "+=1", "+=2", "-=1", "-=1"):
        mist.set_pools("Mara", f"XP{change}")
    mist.set_pools("Mara", "XP-=1", secret=True)
    mist.set_pools("Jain", "XP-=1")
    [scene] = scenes(list(mist.log(1))[1:], ())
    assert [moment.text for moment in scene.beats[0].moments] == [
        *("Jain and Mara: XP 5", "Jain and Mara: Climbing +1"),
        *("Mara: XP 5 → 9", "Mara: XP 9 → 7", "Mara: XP 7 → 6", "Jain: XP 5 → 4"),
    ]


def test_only_a_long_session_folds_and_never_what_is_featured(mist):
    with mist.action("fill"):
        for _ in range(LONG_SESSION):
            mist.roll("Jain", "Climbing", 35)
    assert {kind for kind, _ in arranged(mist)[0][1]} == {"single"}
    mist.roll("Jain", "Climbing", 35)
    [(_, beats)] = arranged(mist, {"s1-3", "s1-100"})
    assert [(kind, len(types)) for kind, types in beats] == [
        *[("single", 1)] * 3,
        ("flurry", 96),
        ("single", 1),
        ("flurry", 21),
    ]
