"""A ballot, asked for in sentences. The voter comes last, so the proposal is read only once."""

from collections.abc import Iterator, Sequence

from django.utils.text import capfirst

from board.llm.interface import BallotOption, BallotSubject, Json
from board.llm.local import grammar
from board.llm.local.client import Client
from board.llm.local.cues import texts_on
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
    facts = texts_on(("cash", "runway"), subject.facts)
    asked = render("ballot", subject=subject, voice=voice, facts=facts)
    choices = dict(_choices(subject.options))
    # Offered a way out among several options, a tiny model takes it half of the time.
    if not client.is_tiny or len(choices) == 1:
        choices["I vote against every option, because"] = "none"
    starts = {option.letter: f"{_title(option)} is " for option in subject.options}
    # A ballot is kept in the minutes, so it has no figure that the model might get wrong.
    form = grammar.lines(
        grammar.sentence([f"Thinking of {voice.cares},"], ""),
        grammar.sentence(choices, ""),
        grammar.sentence(["I would change my mind if"], ""),
        *(f"{grammar.literal(start)} {grammar.one_of(_CHANCES)}" for start in starts.values()),
    )
    messages = [message("system", render("ballot_system")), message("user", asked)]
    reply = await client.complete(messages, grammar.held_to(form), 500)
    view, vote, would_change, *chances = grammar.lines_of(reply)
    chosen = next(filter(vote.startswith, choices))
    return {
        "choice": choices[chosen],
        "reason": f"{view} {capfirst(vote.removeprefix(chosen).strip(' ,;'))}",
        "would_change": would_change,
        "chances": {
            letter: _CHANCES[line.removeprefix(start)]
            for (letter, start), line in zip(starts.items(), chances, strict=True)
        },
    }


def _choices(options: Sequence[BallotOption]) -> Iterator[tuple[str, str]]:
    """The title comes before the letter. Asked for a letter, a small model favours A."""
    for option in options:
        yield f"I vote for {_title(option)} (option {option.letter}), because", option.letter


def _title(option: BallotOption) -> str:
    return f'"{" ".join(option.title.split())}"'
