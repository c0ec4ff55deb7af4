"""A proposal as the board is told of it: figures and verdicts, and never a rating or the fit."""

from dataclasses import dataclass
from uuid import UUID

from django.db.models import QuerySet

from board.models import Session
from board.models.proposals import Proposal, ProposalStatus
from board.prompts.requests import render_prompt
from preferences import checks, gate
from preferences.base.queries import RepeatedQuery
from preferences.checks import check_option
from preferences.decisions.display import describe_line
from preferences.errors import Refused
from preferences.ventures.confidential import sees_portfolio, without_other_ventures


@dataclass(frozen=True)
class OptionDescription:
    letter: str
    title: str
    summary: str
    risks: list[str]
    figures: list[str]
    verdict: str
    #: The findings that stand in the way of a pass.
    obstacles: list[str]


def open_proposal(session: Session) -> Proposal | None:
    return _newest_open.first(session.pk)


@RepeatedQuery
def _newest_open(session_id: UUID) -> QuerySet[Proposal]:
    closed = (ProposalStatus.DECIDED, ProposalStatus.WITHDRAWN, ProposalStatus.REPLACED)
    proposals = Proposal.objects.filter(session=session_id).exclude(status__in=closed)
    return proposals.order_by("-created_at")[:1]


def verdicts_for(session: Session) -> str:
    """What the board is told of the gate's verdicts on this session's open proposal."""
    proposal = open_proposal(session)
    # An agent's board is not told of a draft that the owner made from that session.
    if proposal and proposal.agent_id == session.agent_id:
        options = describe_options(proposal)
        return render_prompt("verdicts", question=proposal.question, options=options)
    return ""


def describe_options(proposal: Proposal, *, for_minutes: bool = False) -> list[OptionDescription]:
    standing = checks.standing(chairman=proposal.venture.chairman, venture=proposal.venture)
    described = []
    for option in proposal.options.all():
        try:
            result = check_option(option.gate_input, standing.inputs)
        except Refused as error:
            verdict = gate.Verdict.INCOMPLETE
            obstacles = [str(error)]
        else:
            # The author reads what the board says in the session, and a director its ballots.
            if for_minutes or not sees_portfolio(proposal.author, proposal.venture.chairman):
                result = without_other_ventures(result)
            verdict = result.verdict
            sentences = (f.sentence for f in result.findings if f.key in result.risks)
            obstacles = list(dict.fromkeys(sentences))
        figures = [
            f"{gate.figure_label(name)} {gate.show_actual(name, traced.value, standing.notation)}"
            f" ({traced.label})"
            for name, traced in option.figures.items()
        ]
        figures += [describe_line(line, standing.notation) for line in option.schedule]
        if option.no_money:
            figures.append("No money is involved")
        text = (option.letter, option.title, option.summary, option.risks)
        described.append(OptionDescription(*text, figures, verdict.value, obstacles))
    return described
