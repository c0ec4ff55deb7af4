"""A ballot, asked for in sentences. The voter comes last, so the proposal is read only once."""

from board.llm.interface import BallotSubject, Json
from board.llm.local import grammar
from board.llm.local.client import Client
from board.llm.local.speeches import SHARED_TOPICS, texts_on
from board.llm.local.voices import voice_of
from board.llm.local.wording import message, render

# A small model's percentages are noise, but it uses these words well.
_CHANCES = {
    "very unlikely to succeed.": 10,
    "unlikely to succeed.": 30,
    "as likely to fail as to succeed.": 50,
    "likely to succeed.": 70,
    "very likely to succeed.": 90,
}


async def cast_ballot(client: Client, subject: BallotSubject) -> Json:
    voice = voice_of(subject.voter)
    facts = texts_on(SHARED_TOPICS, subject.facts)
    asked = render("ballot", subject=subject, voice=voice, facts=facts)
    choices = {f"I vote for option {option.letter}.": option.letter for option in subject.options}
    # Offered a way out among several options, a tiny model takes it half of the time.
    if not client.is_tiny or len(choices) == 1:
        choices["I vote against every option."] = "none"
    starts = {option.letter: f"Option {option.letter} is " for option in subject.options}
    form = grammar.lines(
        grammar.one_of(choices),
        grammar.sentence(voice.openings if client.is_tiny else ()),
        grammar.sentence(["I would change my mind if"]),
        *(f"{grammar.literal(start)} {grammar.one_of(_CHANCES)}" for start in starts.values()),
    )
    messages = [message("system", render("ballot_system")), message("user", asked)]
    reply = await client.complete(messages, grammar.held_to(form, asked), 500)
    choice, reason, would_change, *chances = grammar.lines_of(reply)
    return {
        "choice": choices[choice],
        "reason": reason,
        "would_change": would_change,
        "chances": {
            letter: _CHANCES[line.removeprefix(start)]
            for (letter, start), line in zip(starts.items(), chances, strict=True)
        },
    }
