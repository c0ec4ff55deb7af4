"""From a check in the talk to an option of a proposal, with no model."""

import re

from django.db import transaction
from django.utils.text import Truncator

from board.models import USER, PlanCheck
from board.models.proposals import LETTERS, Proposal
from board.plans.check_facts import plan_in_words
from board.plans.stored import result_of
from board.prompts.proposals import open_proposal
from board.proposals import writing
from preferences import gate
from preferences.base.text import clean_line
from preferences.errors import Conflict
from preferences.models import Actor

_SENTENCE_BREAK = re.compile(r"(?<=[.!?])\s+")
_WHEN_UNSAID = "Should we go ahead?"


@transaction.atomic
def propose_check(*, check: PlanCheck, by: Actor) -> Proposal:
    """It joins the session's open proposal, so that what-ifs stand side by side."""
    session = check.session
    result = result_of(check)
    if session.venture is None or result is None:
        raise Conflict("Only a finished check in a session on a venture can become an option.")

    option = _option(result)
    proposal = open_proposal(session)
    if proposal and proposal.options.filter(title=option.title).exists():
        return proposal
    if proposal and proposal.editable and proposal.options.count() < len(LETTERS):
        return writing.add_option(proposal_id=proposal.pk, text=option, by=by)
    text = writing.ProposalText(_question(check), [option])
    return writing.create_proposal(venture=session.venture, text=text, by=by, session=session)


def _option(result: gate.GateResult) -> writing.OptionText:
    title = Truncator(plan_in_words(result)).chars(writing.LONGEST_TITLE)
    first, *others = lines = result.inputs.lines
    if others or first.starts_on or first.ends_on or first.cash_in or first.ramp_months:
        return writing.OptionText(title, schedule=lines)
    return writing.OptionText(title, figures={name: getattr(first, name) for name in gate.SUMMED})


def _question(check: PlanCheck) -> str:
    """The question that began this plan, unless it was asked in private talk."""
    asked = [amount["message"] for amount in check.amounts if amount["message"]] or [check.after]
    messages = check.session.messages.for_drafts().filter(speaker=USER)
    earlier = messages.filter(number__lte=min(asked)).order_by("-number").first()
    sentences = _SENTENCE_BREAK.split(clean_line(earlier.text)) if earlier else []
    questions = [sentence for sentence in sentences if sentence.endswith("?")]
    return Truncator(max(questions, key=len, default=_WHEN_UNSAID)).chars(writing.LONGEST_QUESTION)
