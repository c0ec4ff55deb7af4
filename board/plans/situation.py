"""How a session's venture stands today: what its plans are held against, and the board's brief."""

from dataclasses import dataclass
from functools import lru_cache

from django.utils import timezone

from board.llm.interface import Fact
from board.models import Session
from board.plans.venture_facts import date_fact, venture_facts, venture_in_a_line
from preferences import checks, gate
from preferences.charts.drawing import CashChart
from preferences.charts.sources import venture_chart
from preferences.forecast import Outlook
from preferences.ledger.writing import head_of
from preferences.models import Chairman, Venture
from preferences.state.ventures import killed_by
from preferences.ventures import confidential, positions

_MOST_VENTURES = 8
_KILLED = Fact("commitment", "The chairman has decided to end this venture.")
_NO_FIGURES = Fact("unknown", "No cash, costs or revenue are on record.")


@dataclass(frozen=True)
class Situation:
    inputs: gate.GateInput
    facts: tuple[Fact, ...]
    chart: CashChart | None = None


def situation_of(session: Session) -> Situation:
    chairman = session.chairman
    if chairman is None:  # A teammate on no venture has no limits.
        today = timezone.localdate()
        inputs = gate.GateInput({}, {}, gate.Position(outlook=Outlook(today)))
        return Situation(inputs, (date_fact(today, inputs.notation), _NO_FIGURES))
    if session.venture is None:
        today_is = date_fact(chairman.today(), chairman.notation)
        facts = (today_is, *(_ventures_of(chairman) or [_NO_FIGURES]))
        return Situation(checks.standing(chairman=chairman).inputs, facts)
    sees_portfolio = confidential.sees_portfolio(session.owner, chairman)
    return _of_venture(session.venture, sees_portfolio, _version_of(chairman))


def shared_brief(venture: Venture) -> tuple[Fact, ...]:
    """For a draft or a ballot, whose words anyone on the venture may come to read."""
    return _of_venture(venture, False, _version_of(venture.chairman)).facts


def _version_of(chairman: Chairman) -> object:
    """All that the gate reads is in the ledger, so its last hash names one state of the books."""
    return head_of(chairman), chairman.preferences_version, chairman.today(), chairman.notation


@lru_cache(maxsize=128)
def _of_venture(venture: Venture, sees_portfolio: bool, version: object) -> Situation:
    """`version` is only part of the cache key. Nothing is ever decided on what this returns."""
    inputs = checks.standing(chairman=venture.chairman, venture=venture).inputs
    now = gate.evaluate_position(inputs)
    facts = venture_facts(now if sees_portfolio else confidential.without_other_ventures(now))
    ended = [_KILLED] if killed_by(venture) else []
    return Situation(inputs, (*facts, *ended), venture_chart(now.forecast, inputs.notation))


def _ventures_of(chairman: Chairman) -> list[Fact]:
    portfolio = positions.portfolio_of(chairman)
    active = chairman.ventures.filter(archived_at=None).exclude(pk__in=portfolio.killed)
    ventures = list(active.order_by("name"))
    lines = []
    for venture in ventures[:_MOST_VENTURES]:
        inputs = gate.GateInput({}, {}, portfolio.position(venture), notation=chairman.notation)
        lines.append(venture_in_a_line(venture.name[:60], gate.evaluate_position(inputs)))
    if unlisted := ventures[_MOST_VENTURES:]:
        lines.append(Fact("unknown", f"{len(unlisted)} more ventures are not listed."))
    return lines
