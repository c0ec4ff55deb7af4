"""How the tool `check_plan` is described to a hosted model."""

from board.llm.interface import Json
from board.members.seating import Board
from board.models import USER

CHECK_PLAN = "check_plan"
DESCRIPTION = (
    "Has code hold a plan against the hard limits and forecast the cash. Call it before the "
    "speeches, and only for a plan with amounts that has not been checked: the founder's own, or "
    "a member's alternative. Give amounts as changes: a saving is a negative monthly_cost."
)
_AMOUNT = {"type": "number"}
_LINE = {
    "label": {"type": "string"},
    "starts_on": {"type": "string", "description": "YYYY-MM-DD. Leave out for now"},
    "ends_on": {"type": "string", "description": "YYYY-MM-DD. Leave out for never"},
    "monthly_cost": _AMOUNT,
    "monthly_revenue": _AMOUNT,
    "one_off_cost": _AMOUNT,
    "cash_in": _AMOUNT | {"description": "A loan, a grant or an investment"},
    "ramp_months": {"type": "integer"},
}


def arguments_for(board: Board) -> Json:
    askers = [USER, *(member.key for member in board.seated)]
    return {
        "asked_by": {"type": "string", "enum": askers, "description": "Whose plan it is"},
        "schedule": {"type": "array", "items": {"type": "object", "properties": _LINE}},
    }
