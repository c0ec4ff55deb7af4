"""What an embedded model is shown."""

import pytest

from board.llm.interface import MemberPosition, PastSpeech, Turn
from board.llm.local import grammar
from board.llm.local.messages import messages_for
from board.prompts.requests import talk_for
from tests.support.talk import briefing_for


@pytest.mark.parametrize("tiny", [True, False])
def test_a_member_reads_their_own_speeches_and_nobody_elses(tiny):
    speeches = (
        PastSpeech("victoria", "Victoria", "Go big.", "", MemberPosition()),
        PastSpeech("omar", "Omar", "Hire first.", "", MemberPosition()),
    )
    talk = talk_for(briefing_for("@omar when?", earlier=[Turn(1, "A shop?", "", speeches)]))

    messages = messages_for(talk, talk.speaker_prompts()[0], ["Wait a year."], tiny=tiny)

    assert [message["role"] for message in messages] == ["system", "user", "assistant", "user"]
    assert messages[2]["content"] == "Hire first."
    assert "Go big" not in str(messages)
    assert "Who opens up on Monday" not in str(messages)  # The sample of Omar's voice.
    assert ("Wait a year." in str(messages)) == (not tiny)


def test_a_concern_loses_the_words_that_led_the_model_to_it():
    written = '{"concern": "The main risk is that rent rises."}'

    assert grammar.without_lead_in(written) == '{"concern": "Rent rises."}'
