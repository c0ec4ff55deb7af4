"""A check as JSON, and as plain text. The API, the terminal and exports share them."""

from collections.abc import Iterable
from typing import Any
from uuid import UUID

from pydantic import BaseModel, Field

from board.models import PlanCheck
from board.plans.check_facts import consequences, plan_in_words, verdict_in_words
from board.plans.preview import totals
from board.plans.stored import result_of
from preferences import gate


class PlanFiguresOut(BaseModel):
    monthly_cost: int | float
    monthly_revenue: int | float
    one_off_cost: int | float
    cash_in: int | float


class PlanCheckOut(BaseModel):
    id: UUID
    after: int = Field(description="The number of the message that it follows.")
    asked_by: str = Field(description="`user`, or a member's key.")
    figures: PlanFiguresOut
    schedule: list[dict[str, Any]]
    gate: dict[str, Any] = Field(description="As `POST /gate/evaluate` replies.")
    assumed: list[str]
    headline: str
    sentences: list[str]

    @property
    def lines(self) -> list[str]:
        return [self.headline, *self.sentences, *(f"Assumed: {text}" for text in self.assumed)]


def headline(check: PlanCheck, result: gate.GateResult) -> str:
    who = "" if check.is_users else f" for {check.asked_by_name}"
    return f"Checked{who}: {plan_in_words(result)}."


def sentences(check: PlanCheck, result: gate.GateResult) -> list[tuple[str, str]]:
    """Each with its topic."""
    chairman = check.session.chairman
    is_own = chairman is None or chairman.user_id == check.session.owner_id
    facts = consequences(result, whose="your" if is_own else "the")
    return [(fact.topic, fact.text) for fact in facts]


def checks_out(checks: Iterable[PlanCheck]) -> list[PlanCheckOut]:
    """One that still asks what an amount is has no result, and is left out."""
    return [
        PlanCheckOut(
            id=check.pk,
            after=check.after,
            asked_by=check.asked_by,
            figures=gate.json_ready(totals(result.inputs.lines)),
            schedule=[line.as_json() for line in result.inputs.lines],
            gate=result.as_json(),
            assumed=check.assumed,
            headline=f"{headline(check, result)} {verdict_in_words(result)}.",
            sentences=[text for _, text in sentences(check, result)],
        )
        for check in checks
        if (result := result_of(check))
    ]
