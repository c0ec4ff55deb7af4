"""Costs that must not be added up: a choice, a part of another, or the same one said again."""

import re
from dataclasses import replace

from board.plans.reading.amounts import AmountRole, PlanAmount
from board.plans.reading.context import Context

_OR = re.compile(r"\b(?:or(?! so\b| more\b| less\b)|vs|versus)\b")
_AND = re.compile(r"\b(?:and|plus|with|another|then)\b|\+")
_PART = re.compile(
    r"\b(?:of which|includ\w+|(?:ris|go|grow|increas|drop|fall)\w* (?:up |down )?to)\b"
)
_REPEATS = {"total", "altogether", "all", "afford", "really", "roughly", "around", "thats"}
_WHICH = re.compile(r"\b(?:either|which(?: one| is better| (?:should|do|would) (?:i|we|you)| ?\?))")


def without_overlaps(
    amounts: list[PlanAmount], contexts: list[Context], message: str
) -> list[PlanAmount]:
    result = list(amounts)
    is_a_choice = _WHICH.search(message)
    costs: list[int] = []
    for at, (amount, context) in enumerate(zip(amounts, contexts, strict=True)):
        if amount.role is not AmountRole.COST:
            continue
        if _repeats(amount, [amounts[earlier] for earlier in costs], context):
            result[at] = replace(amount, role=AmountRole.BACKGROUND)
            result[costs[0]] = result[costs[0]].assuming(f"{amount.text} is not counted twice.")
            continue
        if costs and (is_a_choice or _may_overlap(amounts[costs[-1]], amount, context)):
            reason = f"{amounts[costs[-1]].text} and {amount.text} may not both be paid in full."
            for one in (costs[-1], at):
                result[one] = result[one].in_doubt(reason)
        costs.append(at)
    return result


def _repeats(amount: PlanAmount, costs: list[PlanAmount], context: Context) -> bool:
    """Whether it is an earlier cost, perhaps by the month, or their sum, and names nothing new."""
    alike = [cost for cost in costs if cost.recurs == amount.recurs]
    totals = [cost.total for cost in alike]
    names = set(amount.about.split()) - {name for cost in alike for name in cost.about.split()}
    is_added = _AND.search(context.since_previous or context.sentence_before)
    return (
        bool(alike)
        and amount.total in (*totals, sum(totals))
        and names <= _REPEATS
        and not is_added
    )


def _may_overlap(first: PlanAmount, second: PlanAmount, context: Context) -> bool:
    """Whether the second may be a choice, a part of the first, or another price for it."""
    between = context.since_previous
    if between is None:
        return False
    is_deposit = not first.recurs and context.after.startswith(" down")
    if is_deposit or _PART.search(between):
        return True
    is_alike = first.recurrence is second.recurrence and not second.about
    return bool(_OR.search(between) or (is_alike and not _AND.search(between)))
