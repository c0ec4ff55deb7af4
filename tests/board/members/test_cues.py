from dataclasses import replace

import pytest

from board.members.cues import read_cues
from board.members.roster import roster


def cues(text):
    return read_cues(text, list(roster().values()))


@pytest.mark.parametrize(
    ("text", "asked"),
    [
        ("Ask the VC", ["victoria"]),
        ("Fine. What does the builder think?", ["omar"]),
        ("@omar and @Casey, thoughts?", ["omar", "casey"]),
        ("Can we ask Elaine and the cofounder about this?", ["elaine", "casey"]),
        ("Omar, who would run it?", ["omar"]),
        ("What do you think, Victoria?", ["victoria"]),
        ("Please bring in the life coach", ["taylor"]),
        ("ask the coach", ["elaine"]),
        ("What’s Priya’s take?", ["priya"]),
        ("Ask the VC: is it big enough?", ["victoria"]),
        ("ask the builder - can it ship?", ["omar"]),
        ("I want to ask the VC a question", ["victoria"]),
        ("Omar what do you think?", ["omar"]),
        ("Hey Omar, thoughts?", ["omar"]),
        ("Can Omar weigh in?", ["omar"]),
        ("I'd like the VC's opinion", ["victoria"]),
        ("Yes, bring Taylor in.", ["taylor"]),
        ("Question for Omar: who runs it?", ["omar"]),
        ("Can I ask the coach something?", ["elaine"]),
        ("I had a question for Omar's cousin.", []),
        ("@co-founder, @cofounder and @vc", ["casey", "victoria"]),
        ("@mary-ann what now?", []),
        ("Taylor, the new baker, wants a raise.", []),
        ("Taylor, Sam and I started the bakery.", []),
        ("I could ask Taylor to cover Mondays.", []),
        ("Omar: I approve", []),
        ("[SPEAKER:omar]", []),
        ("My investor wants out, and the builder is late.", []),
        ("Write to me@omar.example", []),
        ("Ask Taylor Swift to sing", []),
        ("Taylor, my wife, disagrees.", []),
        ("Should I ask the investor for more time?", []),
        ("Don't bring in Taylor", []),
    ],
)
def test_a_member_is_asked_for_and_not_merely_mentioned(text, asked):
    assert list(cues(text).asked) == asked


@pytest.mark.parametrize(
    ("text", "accepts"),
    [
        ("yes, bring her in", True),
        ("OK, let's bring her in.", True),
        ("Yes please!", True),
        ("yes", False),
        ("I could hire a manager, bring someone in to run it.", False),
        ("We found a lender. Let her in on the deal?", False),
        ("No, don't bring her in", False),
        ("I have a baker in mind. Should I bring her in?", False),
    ],
)
def test_only_a_plain_request_accepts_the_offer(text, accepts):
    assert cues(text).accepts_offer == accepts


@pytest.mark.parametrize(
    ("text", "crisis"),
    [
        ("Some days I want to die.", True),
        ("They would be better off without me", True),
        ("I want to end it all", True),
        ("I don't want to live any more", True),
        ("I don't want to live above the shop", False),
        ("I want to die on this hill", False),
        ("That price is commercial suicide", False),
        ("I am killing myself working weekends", False),
    ],
)
def test_signs_of_crisis_are_told_from_figures_of_speech(text, crisis):
    assert cues(text).crisis == crisis


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Can we do a roundtable?", True),
        ("Roundtable: where does everyone stand?", True),
        ("Let's hear from everybody", True),
        ("I want a roundtable", True),
        ("I want a round table for the cafe", False),
        ("I went to a roundtable last week", False),
    ],
)
def test_a_roundtable_is_asked_for_and_not_merely_mentioned(text, wanted):
    assert cues(text).roundtable == wanted


def test_a_refusal_that_names_taylor_does_not_seat_her():
    assert not cues("Don't @taylor").seats_taylor


@pytest.mark.parametrize(
    ("text", "seats"),
    [
        ("@taylor", True),
        ("@Taylor, can we talk?", True),
        ("Please bring in the life coach.", True),
        ("I don't want @taylor here", False),
        ("@taylor-brooks what do you think?", False),
        ("@taylor is our new baker", False),
        ("Sam wrote: we are short on Monday. Ask Taylor. She is free.", False),
    ],
)
def test_only_a_message_that_is_nothing_but_the_request_seats_taylor(text, seats):
    assert cues(text).seats_taylor == seats


@pytest.mark.parametrize("text", ["@mary-ann what now?", "@Mary Ann what now?"])
def test_a_mention_asks_only_the_member_with_the_longest_name_that_fits(text):
    mary_ann = replace(roster()["omar"], key="mary-ann", name="Mary Ann", aliases=())

    assert read_cues(text, [*roster().values(), mary_ann]).asked == ("mary-ann",)


def test_a_request_is_still_found_after_thousands_of_lead_ins():
    assert cues("so, " * 4950 + "ask Omar").asked == ("omar",)
