"""What an embedded model is shown, and who is asked."""

import re
from dataclasses import replace

import pytest

from board.llm.interface import Fact, MemberPosition, PastSpeech, Turn
from board.llm.local import outline, speeches
from board.llm.local.cues import Cue
from board.llm.local.meeting import FirstLine
from board.llm.local.voices import speaking_order
from board.members.roster import roster
from board.prompts.requests import talk_for
from tests.support.talk import briefing_for


@pytest.mark.parametrize(
    ("text", "order"),
    [
        ("Should I hire staff to expand into a new market?", ["mary", "victoria", "omar"]),
        ("Ask the coach", ["elaine"]),
        ("Roundtable, please", ["victoria", "casey", "elaine", "omar", "mary"]),
        ("I want to end my life", ["mary"]),
    ],
)
def test_code_picks_who_speaks_for_a_small_model(text, order):
    assert [member.key for member in speaking_order(talk_for(briefing_for(text)))] == order


def test_those_who_have_been_silent_longest_come_next():
    spoken = tuple(
        PastSpeech(key, key, "Hm.", "", MemberPosition()) for key in ("victoria", "omar")
    )

    order = speaking_order(talk_for(briefing_for("And then?", earlier=[Turn(1, "Hi", "", spoken)])))

    assert [member.key for member in order] == ["casey", "elaine"]


@pytest.mark.parametrize("ask", [speeches.messages_for, speeches.tiny_messages_for])
def test_a_member_who_is_asked_reads_their_own_speech_and_nobody_elses(ask):
    spoken = (
        PastSpeech("victoria", "Victoria", "Go big.", "", MemberPosition()),
        PastSpeech("omar", "Omar", "Hire first.", "", MemberPosition()),
    )
    talk = talk_for(briefing_for("@omar when?", earlier=[Turn(1, "A shop?", "", spoken)]))

    messages = ask(Cue(talk, roster()["omar"]))

    assert [message["role"] for message in messages] == ["system", "user", "assistant", "user"]
    assert "Hire first." in str(messages)
    assert "Go big" not in str(messages)
    assert "Who opens up on Monday" not in str(messages)  # The sample of Omar's voice.


def test_each_member_is_handed_the_facts_of_their_lens_after_those_that_all_share():
    facts = (Fact("cash", "Cash is $40."), Fact("downside", "It may end."), Fact("trend", "Up."))
    talk = talk_for(briefing_for(facts=facts))

    elaine, omar = (speeches.messages_for(Cue(talk, roster()[key])) for key in ("elaine", "omar"))

    assert elaine[0] == omar[0]
    assert "Cash is $40." in omar[0]["content"]
    assert "It may end." in elaine[-1]["content"]
    assert "It may end." not in str(omar)


@pytest.mark.parametrize(
    ("reply", "shown"),
    [
        ("\nOmar, wait a year.\nIn short, no.", "Wait a year."),
        ("Omar. Wait.", "Wait."),
        ("I'm Omar, and I say wait.", "And I say wait."),
        ("Omaha is far.", "Omaha is far."),
        ("I am against it.", "I am against it."),
    ],
)
def test_a_name_in_front_and_the_line_after_a_speech_are_not_shown(reply, shown):
    pieces = []
    line = FirstLine("Omar", pieces.append)

    for letter in reply:
        line.add(letter)

    assert "".join(pieces) == shown


def test_the_model_is_not_shown_whom_a_message_addresses():
    talk = talk_for(briefing_for("@victoria, should I write to ada@example.com?"))

    asked = speeches.messages_for(Cue(talk, roster()["victoria"]))[-1]["content"]

    assert asked.startswith("should I write to ada@example.com?")
    assert "victoria" not in asked.lower()


def test_of_several_broken_limits_the_model_is_told_the_first():
    breaches = (Fact("breach", "Over budget."), Fact("breach", "Short of runway."))
    talk = replace(talk_for(briefing_for()), turns=(Turn(1, "A shop?", "", check_facts=breaches),))

    asked = speeches.messages_for(Cue(talk, roster()["omar"]))[-1]["content"]

    assert "Over budget." in asked
    assert "Short of runway." not in asked


def checked(text, *facts, **fields):
    talk = talk_for(briefing_for(text, **fields))
    return replace(talk, turns=(Turn(1, text, "", check_facts=facts),))


@pytest.mark.parametrize("key", ["mary", "elaine", "priya"])
def test_how_the_venture_stands_today_is_not_told_beside_a_check(key):
    today = (Fact("limit", "The runway limit is met."), Fact("runway", "Cash lasts 30 months."))
    breach = Fact("breach", "That is short of the runway limit.")

    before = speeches.messages_for(Cue(checked("Hello", facts=today), roster()[key]))
    after = speeches.messages_for(Cue(checked("A shop?", breach, facts=today), roster()[key]))

    assert all(fact.text in str(before) and fact.text not in str(after) for fact in today)
    assert before[0] == after[0]


@pytest.mark.parametrize(
    ("breach", "limit"),
    [
        ("Monthly cost would be $9,000, which is $4,000 over the budget of $5,000.", "budget"),
        ("That is short of the runway limit of 6 months.", "runway limit"),
        ("Drawdown would be 40%.", "limit"),
    ],
)
def test_the_sentence_on_a_breach_starts_with_the_limit(breach, limit):
    cue = Cue(checked("A shop?", Fact("breach", breach)), roster()["elaine"], is_first=True)
    assert f'"It would break the {limit}"' in outline.form_for(cue, tiny=False)


def test_a_sentence_may_have_only_the_figures_that_it_is_about():
    facts = (Fact("breach", "Over by $8,000."), Fact("payback", "It needs $700."))
    cue = Cue(checked("A shop for $9,000?", *facts), roster()["victoria"], is_first=True)

    advice, _, rest = outline.form_for(cue, tiny=False).partition("It would break the")
    breach, _, point = rest.partition("This pays back only if")

    figures = [set(re.findall(r"\$[\d,]+", part)) for part in (advice, breach, point)]
    assert figures == [{"$9,000"}, {"$8,000"}, {"$700"}]


def test_a_question_in_another_language_has_no_english_beside_it():
    text = "¿Debería abrir una segunda panadería este año?"

    system, asked = speeches.messages_for(Cue(checked(text), roster()["omar"]))

    assert asked["content"] == text
    assert "an operator" in system["content"]
