"""What one member is asked. It is made from the proposal, the brief and the pack, and no talk."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, create_model

from board.llm.interface import BallotOption, BallotSubject, Fact, Question
from board.members.roster import Member
from board.models.proposals import Proposal
from board.plans.situation import shared_brief
from board.prompts.pack import pack_for
from board.prompts.proposals import describe_options
from board.prompts.prose import prose
from board.prompts.requests import (
    SYSTEM_LIMIT_TOKENS,
    describe_limits,
    describe_venture,
    render_prompt,
)
from preferences.limits import limits_in_force

NONE = "none"
LONGEST_REASON = 600
_PACK_TOKENS = 1500


@dataclass(frozen=True)
class Brief:
    text: str
    venture: str
    question: str
    success_test: str
    options: tuple[BallotOption, ...]
    facts: tuple[Fact, ...]
    passages: str

    @property
    def letters(self) -> tuple[str, ...]:
        return tuple(option.letter for option in self.options)


def brief_for(proposal: Proposal) -> Brief:
    """In the third person, with no author, conversation, rating, fit or earlier ballot."""
    venture = proposal.venture
    options = describe_options(proposal, for_minutes=True)
    limits = limits_in_force(chairman=venture.chairman, venture=venture)
    facts = shared_brief(venture)
    about = " ".join([proposal.question, *(f"{one.title} {one.summary}" for one in options)])
    pack = pack_for(venture, about, tokens=_PACK_TOKENS)
    context = {
        "venture": describe_venture(venture),
        "facts": facts,
        "passages": pack.whole or pack.passages,
        "limits": describe_limits(limits, SYSTEM_LIMIT_TOKENS),
        "question": proposal.question,
        "success_test": proposal.success_test,
        "success_by": proposal.success_by,
        "options": options,
    }
    return Brief(
        render_prompt("ballot_brief", **context),
        describe_venture(venture),
        proposal.question,
        proposal.success_test,
        tuple(
            BallotOption(option.letter, option.title, option.verdict, tuple(option.obstacles))
            for option in options
        ),
        facts,
        pack.passages or pack.whole,
    )


def question_for(member: Member, brief: Brief) -> Question[BaseModel]:
    system = render_prompt("ballot", member=member)
    subject = BallotSubject(
        member,
        brief.venture,
        brief.question,
        brief.success_test,
        brief.options,
        brief.facts,
        brief.passages,
    )
    return Question(system, brief.text, _shape(brief.letters), 900, subject)


def _shape(letters: Sequence[str]) -> type[BaseModel]:
    """The chances come first, so that the choice can follow from them."""
    literal: Any = Literal
    chances: dict[str, Any] = dict.fromkeys(letters, (Annotated[int, Field(ge=0, le=100)], ...))
    return create_model(
        "Ballot",
        chances=(create_model("Chances", **chances), ...),
        choice=(literal[(*letters, NONE)], ...),
        reason=(prose(LONGEST_REASON), ...),
        would_change=(prose(LONGEST_REASON), ...),
    )
