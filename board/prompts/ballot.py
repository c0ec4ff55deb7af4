"""What one member is asked. It is made from the proposal and the limits, and from nothing else."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, create_model

from board.llm.interface import Question
from board.members.roster import Member
from board.models.proposals import Proposal
from board.prompts.proposals import describe_options
from board.prompts.prose import prose
from board.prompts.requests import describe_venture, render_prompt
from preferences.limits import limits_in_force

NONE = "none"
LONGEST_REASON = 600
_TINY_CHANCES = tuple(range(10, 100, 10))


@dataclass(frozen=True)
class Brief:
    text: str
    #: The question and the options' titles, which is all that a tiny model can follow.
    short_text: str
    letters: tuple[str, ...]


def brief_for(proposal: Proposal) -> Brief:
    """In the third person, with no author, conversation, rating, fit or earlier ballot."""
    venture = proposal.venture
    options = describe_options(proposal)
    limits = limits_in_force(chairman=venture.chairman, venture=venture)
    facts = {
        "venture": describe_venture(venture),
        "limits": limits,
        "question": proposal.question,
        "success_test": proposal.success_test,
        "success_by": proposal.success_by,
        "today": venture.chairman.today(),
        "options": options,
    }
    return Brief(
        render_prompt("ballot_brief", **facts),
        render_prompt("ballot_brief_short", **facts),
        tuple(option.letter for option in options),
    )


def question_for(member: Member, brief: Brief, *, tiny: bool) -> Question[BaseModel]:
    shape = _shape(member, brief.letters, tiny)
    if tiny:
        return Question(render_prompt("ballot_short", member=member), brief.short_text, shape, 400)
    return Question(render_prompt("ballot", member=member), brief.text, shape, 900)


def _shape(member: Member, letters: Sequence[str], tiny: bool) -> type[BaseModel]:
    """The chances come first, so that the choice can follow from them."""
    literal: Any = Literal
    chance: Any = literal[_TINY_CHANCES] if tiny else Annotated[int, Field(ge=0, le=100)]
    chances: dict[str, Any] = dict.fromkeys(letters, (chance, ...))
    # Offered a way out among several options, a tiny model takes it half of the time.
    choices = tuple(letters) if tiny and len(letters) > 1 else (*letters, NONE)
    return create_model(
        "Ballot",
        chances=(create_model("Chances", **chances), ...),
        choice=(literal[choices], ...),
        reason=(prose(LONGEST_REASON, tiny=tiny, openings=member.openings), ...),
        would_change=(
            prose(LONGEST_REASON, tiny=tiny, openings=["I would change my mind if"]),
            ...,
        ),
    )
