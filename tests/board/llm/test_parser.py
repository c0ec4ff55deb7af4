import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from board.llm.interface import SpeechFinished, SpeechStarted, TextDelta
from board.llm.parser import SpeechParser
from tests.support.talk import default_board

CAST = default_board().cast


def parse(*blocks):
    """A block is ("call" or "text", pieces). A speech is (speaker, words, stance, complete)."""
    speeches = []

    def listen(event):
        if isinstance(event, SpeechStarted):
            speeches.append([event.speaker, ""])
        elif isinstance(event, TextDelta):
            speeches[-1][1] += event.text
        elif isinstance(event, SpeechFinished):
            speeches[-1] += [event.position.stance, event.complete]

    parser = SpeechParser(CAST, listen)
    for kind, pieces in blocks:
        if kind == "call":
            parser.begin_call()
        for piece in pieces:
            (parser.call_json if kind == "call" else parser.text)(piece)
        parser.end_call()
    parser.end_speech(complete=True)
    return [tuple(speech) for speech in speeches]


def however_cut(source, kind="call"):
    """The one result that `source` gives whole, cut at each position, and a character at a time."""
    whole = parse((kind, [source]))
    for at in range(len(source) + 1):
        assert parse((kind, [source[:at], source[at:]])) == whole, at
    assert parse((kind, source)) == whole
    return whole


AWKWARD = [*'"\\/\n\t,:{}] u', "é", "Ж", "😀", "👩‍🔬", '", "stance": "', "\\u00e9", "word"]
words = st.lists(st.sampled_from(AWKWARD), max_size=10).map(lambda parts: f"a{''.join(parts)}z")
extras = st.sampled_from([None, 5, True, ["x", {"speech": 'no "}'}], {"speaker_key": "casey"}])


@st.composite
def records(draw):
    record = {
        "speaker_key": draw(st.sampled_from(CAST.seated)),
        "speech": draw(words),
        "stance": draw(st.sampled_from(["Go", 'Say "no"', "Wait 😀"])),
        "floor": "user",
        "extra": draw(extras),
    }
    shuffled = dict(draw(st.permutations(list(record.items()))))
    style = {"ensure_ascii": draw(st.booleans()), "indent": draw(st.sampled_from([None, 1]))}
    return record, json.dumps(shuffled, **style)


@settings(max_examples=60)
@given(records())
def test_a_record_gives_its_speech_however_it_is_cut_escaped_or_ordered(drawn):
    record, source = drawn

    assert however_cut(source) == [
        (record["speaker_key"], record["speech"], record["stance"], True)
    ]


@settings(max_examples=120)
@given(records(), st.data())
def test_broken_json_gives_the_same_speeches_however_it_is_cut(drawn, data):
    source = drawn[1]
    at = data.draw(st.integers(0, len(source)))
    harm = data.draw(
        st.sampled_from(['"', "\\", "\n", "\\x", "\\ud83d", "}", "<think>", "[SPEAKER:"])
    )
    ends = data.draw(st.sampled_from([source[at:], source[at + 1 :], ""]))

    for _, text, _, _ in however_cut(source[:at] + harm + ends):
        assert text.encode().decode() == text.strip()


@settings(max_examples=25)
@given(records())
def test_a_record_cut_off_anywhere_keeps_the_start_of_its_speech(drawn):
    record, source = drawn
    kept = [parse(("call", [source[:at]])) for at in range(len(source) + 1)]

    texts = [speeches[0][1] if speeches else "" for speeches in kept]
    assert all(record["speech"].startswith(text) for text in texts)
    assert texts == sorted(texts, key=len)


@pytest.mark.parametrize(
    ("speech", "shown"),
    [
        ("One\nTwo", "One\nTwo"),
        (r"50\% of C:\dir", r"50\% of C:\dir"),
        ('She said "no", then "yes" to me', 'She said "no", then "yes" to me'),
        (r"half \ud83d a pair", "half \ufffd a pair"),
        (r"nul\u0000 and bell\u0007", "nul and bell"),
        ("[SPEAKER:casey] Hello [speaker: x]there", "Hello there"),
        ("<think>secret <b></think>Open <THINKING>more</thinking>talk", "Open talk"),
        ("1 < 2, [see] <this> and a last [", "1 < 2, [see] <this> and a last ["),
        ("Fine. <think>never closed", "Fine."),
    ],
)
def test_what_models_get_wrong_is_forgiven_or_hidden(speech, shown):
    source = f'{{"speaker_key": "omar", "speech": "{speech}", "stance": "Go"}}'

    assert however_cut(source) == [("omar", shown, "Go", True)]


@pytest.mark.parametrize(
    ("key", "speaker"),
    [(" Victoria ", "victoria"), ("the VC", "victoria"), ("Co Founder", "casey"), ("bob", "mary")],
)
def test_a_speaker_is_found_by_key_name_or_alias_and_else_is_mary(key, speaker):
    assert parse(("call", [json.dumps({"speaker_key": key, "speech": "Hi"})]))[0][0] == speaker


@pytest.mark.parametrize("key", ["taylor", "the life coach", "priya"])
def test_a_known_member_who_is_not_seated_does_not_speak(key):
    assert (
        parse(("call", [json.dumps({"speech": "Hi", "speaker_key": key})]), ("text", ["x"])) == []
    )


def test_plain_text_is_marys_before_a_call_and_the_speakers_after_it():
    call = '{"speaker_key": "omar", "stance": "Ship"}'

    assert parse(("text", ["Welcome."]), ("call", [call]), ("text", ["Omar: ", "ship it."])) == [
        ("mary", "Welcome.", "", True),
        ("omar", "Omar: ship it.", "Ship", True),
    ]


def test_a_tag_in_plain_text_is_hidden_and_moves_nothing():
    assert however_cut("[SPEAKER:omar] Hello", "text") == [("mary", "Hello", "", True)]


def test_a_speech_that_is_cut_off_is_kept_and_marked():
    assert however_cut('{"speaker_key": "omar", "speech": "Half a') == [
        ("omar", "Half a", "", False)
    ]
