"""A model that never stops."""

import pytest

from board.exchange.recorder import LONGEST_EXCHANGE, LONGEST_SPEECH, MOST_SPEECHES
from board.llm.reply import MOST_CHARACTERS
from board.models import Message
from tests.support.stand_in import raw_call, speech

WORDS = "On and on." * 100


@pytest.fixture
def cut_off(meet, claude, chairman):
    """What is stored of these blocks, after which the model holds its response open."""

    def hear(*blocks):

        claude.say(*blocks, claude.pause())
        reply = meet(chairman.user).send()
        assert (reply["status"], reply["error"]["kind"]) == ("failed", "cut_off")
        return list(Message.objects.filter(speaker="omar").order_by("number"))

    return hear


def test_an_endless_speech_is_cut_off_with_its_words_kept(cut_off):
    (said,) = cut_off(speech("omar", *[WORDS] * 45))

    assert said.text == (WORDS * 45)[:LONGEST_SPEECH]
    assert said.state == "cut_short"


def test_long_speeches_share_one_budget(cut_off):
    said = cut_off(*[speech("omar", *[WORDS] * 35)] * 4)

    assert sum(len(message.text) for message in said) == LONGEST_EXCHANGE
    assert [message.state for message in said] == [*["complete"] * 3, "cut_short"]


def test_endless_short_speeches_are_cut_off(cut_off):
    assert len(cut_off(*[speech("omar", "Yes.")] * (MOST_SPEECHES + 2))) == MOST_SPEECHES


def test_an_endless_field_that_nobody_sees_is_cut_off(cut_off):
    start = '{"speaker_key": "omar", "speech": "Wait.", "stance": "'

    (said,) = cut_off(raw_call(start, *[WORDS] * (MOST_CHARACTERS // len(WORDS) + 1)))

    assert said.text == "Wait."
