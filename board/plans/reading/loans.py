"""A loan's rate and term, from which code works out the repayment."""

import re
from dataclasses import replace
from decimal import Decimal

from board.plans.reading.amounts import AmountRole, PlanAmount
from board.plans.reading.times import TimePhrase

_LOAN = re.compile(r"\b(?:loan|borrow\w*|lend\w*)\b")
_RATE = re.compile(
    r"\b(?:at|it's|(?:it|rate|interest) (?:is|was|were|of)) (\d{1,2}(?:[.,]\d{1,3})?)"
    r" ?(?:%|percent)(?! ?(?:a|per|/) ?mo)"
)
_REPAID = re.compile(r"\b(?:repa[iy]\w*|instal\w+|payments?|pay\w* (?:it )?back)\b")


def with_terms(
    amounts: list[PlanAmount], words: str, phrases: list[TimePhrase]
) -> list[PlanAmount]:
    """What the words leave unsaid stays as it was."""
    offered = [amount for amount in amounts if amount.role is AmountRole.OFFERED]
    if len(offered) != 1 or not (offered[0].is_loan or _LOAN.search(words)):
        return amounts
    old = offered[0]
    new = replace(old, is_loan=True)
    # A monthly amount beside it may be the repayment, and the span may be that amount's own.
    if not any(amount.recurs and amount.role in (None, AmountRole.COST) for amount in amounts):
        rates = _RATE.findall(words)
        rate = Decimal(rates[0].replace(",", ".")) if len(rates) == 1 else old.yearly_rate_pct
        term = next((phrase.months for phrase in phrases if phrase.months), old.term_months)
        new = replace(new, yearly_rate_pct=rate, term_months=term)
    elif _REPAID.search(words):
        new = replace(new, yearly_rate_pct=None, term_months=None)
    return [new if amount is old else amount for amount in amounts]
