"""Where code cannot read a plan alone: a hosted model's tool, and a small model's labels."""

from collections.abc import Sequence
from dataclasses import asdict, replace

from django.db import transaction

from board.exchange import checks
from board.exchange.recorder import Recorder
from board.exchange.store import Claim
from board.jobs.background import in_pool
from board.llm.interface import Emit, Json, Model, Tool, ToolCall
from board.members.seating import Board
from board.models import USER, PlanCheck
from board.plans import stored
from board.plans.check_facts import check_facts
from board.plans.preview import amounts_of
from board.plans.reading.amounts import AmountRole, PlanAmount
from board.prompts.check_tool import CHECK_PLAN, DESCRIPTION, arguments_for
from board.sessions import services as sessions
from preferences import gate
from preferences.errors import Refused

MOST_CHECKS = 3


class CheckTool:
    """`check_plan`, for one attempt at an exchange."""

    def __init__(self, claim: Claim, board: Board, recorder: Recorder) -> None:
        self._claim = claim
        self._board = board
        self._recorder = recorder
        self._calls: list[ToolCall] = []

    @property
    def tool(self) -> Tool:
        return Tool(CHECK_PLAN, DESCRIPTION, self._handle, arguments_for(self._board))

    async def _handle(self, arguments: Json, emit: Emit) -> str:
        if len(self._calls) >= MOST_CHECKS:
            return f"Not checked: an exchange has at most {MOST_CHECKS} checks. Go on without it."
        try:
            return await in_pool(self._check, arguments, self._recorder.last_number)
        except Refused as error:
            return f"Not checked. {error}"

    @transaction.atomic
    def _check(self, arguments: Json, after: int) -> str:
        session = self._claim.session
        exchange = self._claim.exchange
        if not (sessions.advance(session.pk) and exchange.if_held().exists()):
            raise Refused("The exchange is over.")
        lines = gate.clean_schedule(arguments.get("schedule") or (), stored.today_in(session))
        if not lines:
            raise Refused("The schedule needs at least one line.")

        check = self._row_for(str(arguments.get("asked_by")), after)
        earlier = session.plan_checks.filter(asked_by=USER).last()
        background = [
            amount
            for amount in (stored.amounts_in(earlier) if earlier else ())
            if amount.role is AmountRole.BACKGROUND and amount.subject
        ]
        checks.rewrite(check, [*amounts_of(lines, stored.notation_of(session)), *background], lines)
        session.plan_checks.filter(pk=check.pk).update(heard=True)

        result = stored.result_of(check)
        assert result is not None
        told = " ".join(fact.text for fact in check_facts(result))
        self._claim.figures.add_check(check, told)
        asked = {"asked_by": check.asked_by, "schedule": [line.as_json() for line in lines]}
        self._calls.append(ToolCall(CHECK_PLAN, asked, told))
        exchange.if_held().update(tool_calls=[asdict(call) for call in self._calls])
        return told

    def _row_for(self, asker: str, after: int) -> PlanCheck:
        """The user's plan takes the place of the card that was asking what its amounts are."""
        session = self._claim.session
        exchange = self._claim.exchange
        key = self._board.cast.find(asker)
        member = next((member for member in self._board.seated if member.key == key), None)
        new = PlanCheck(session=session, exchange=exchange, after=after)
        if member:
            new.asked_by = member.key
            new.asked_by_name = member.name
            return new
        return session.plan_checks.filter(exchange=exchange, gate_inputs=None).first() or new


async def label_amounts(check: PlanCheck, text: str, model: Model, emit: Emit) -> PlanCheck | None:
    """The check once the model has said what its unsettled amounts are, or None if it did not."""
    amounts = stored.amounts_in(check)
    unsettled = [amount for amount in amounts if amount.role is None]
    # A label cannot say how many hours are paid for, or which end of a range is meant.
    if not unsettled or any(amount.needs_the_user for amount in unsettled):
        return None
    roles = await model.label_amounts(text, [amount.text for amount in unsettled], emit)
    if roles is None:
        return None
    labels = dict(zip(unsettled, map(AmountRole, roles), strict=True))
    labelled = [_labelled(amount, labels.get(amount)) for amount in amounts]
    return await in_pool(_settle, check, labelled)


def _labelled(amount: PlanAmount, role: AmountRole | None) -> PlanAmount:
    if role is None:
        return amount
    return replace(
        amount, role=role, assumed=f"The model took {amount.text} as {role.label.lower()}."
    )


@transaction.atomic
def _settle(check: PlanCheck, amounts: Sequence[PlanAmount]) -> PlanCheck | None:
    sessions.advance(check.session_id)
    current = check.session.plan_checks.filter(pk=check.pk).first()
    # While the model loaded, the user may have answered the card, and their word stands.
    if current and current.revision == check.revision:
        try:
            checks.rewrite(current, amounts)
        except Refused:
            return None
    return current
