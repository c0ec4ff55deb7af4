"""What is in the sample company. It all goes through the services that a person's clicks reach.

Its year is written with the clock set back, into a ledger of its own that no auditor reads. There
is no transcript or vote: only a model could give those.
"""

from contextlib import AbstractContextManager
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from zoneinfo import ZoneInfo

from django.template.loader import render_to_string

from board.documents.pack import add_document
from board.models.proposals import Proposal
from board.proposals.deciding import DecisionChoice, decide_proposal
from board.proposals.writing import OptionText, ProposalText, create_proposal
from board.sample import books
from board.updates.notes import write_note
from board.updates.periods import UpdatePeriod
from preferences import store
from preferences.base import clock
from preferences.base.amounts import format_amount
from preferences.base.months import shifted
from preferences.models import Actor, Chairman, Decision, OutcomeResult, Ruling, Stage, Venture
from preferences.outcomes import services as outcomes
from preferences.outcomes.services import TripwireSpec
from preferences.ventures import services as ventures

_NOTE = (
    "We had been selling out by ten, so we bought a second oven and borrowed most of its price. "
    "A second baker joins us once the afternoon trade has settled.\n\n"
    "Next we choose a second site. If you know the market hall’s manager, we would like to meet."
)
_BAKERY = "Larkspur Bakery (sample)"
_CLOSING_DAY = 3
WAITING = "Where should we sell next?"
UNDER_REVIEW = "Should we deliver to cafés ourselves?"
BUDGET = "budget.max_monthly_usd"
_BREAKEVEN = "finance.max_breakeven_months"
LIMITS = {
    BUDGET: 30_000,
    "budget.max_one_off": 25_000,
    "finance.min_runway_months": 9,
    _BREAKEVEN: 18,
    "portfolio.max_monthly": 36_000,
}


def _figures(one_off: int, cost: int, revenue: int, breakeven: int) -> dict[str, int]:
    return {
        "one_off_cost": one_off,
        "monthly_cost": cost,
        "monthly_revenue": revenue,
        "breakeven_months": breakeven,
    }


def _ratings(**percents: int) -> dict[str, Decimal]:
    return {criterion: Decimal(percent) / 100 for criterion, percent in percents.items()}


_SHOP = _figures(24_000, 8_500, 10_500, 12)
_STALL = _figures(9_000, 2_400, 3_000, 15)


def populate(chairman: Chairman) -> None:
    past = _Past(chairman)
    with past.on(-12, 1):
        for key, value in LIMITS.items():
            store.set_preference(chairman=chairman, key=key, value=value).unwrap()
        bakery = past.add_venture(
            _BAKERY,
            "A made-up neighbourhood bakery with one busy shop and a small wholesale round.",
            Stage.GROWTH,
            books.BAKERY,
        )
    with past.on(-7, 21):
        _lease_van(bakery, review_date=past.today)
    with past.on(-3, 4):
        school = past.add_venture(
            "Bread School (sample)",
            "Made-up weekend baking classes, held in the bakery's kitchen.",
            Stage.VALIDATION,
            books.SCHOOL,
        )
    with past.on(-3, 12):
        oven = _buy_oven(bakery, review_date=past.day(-1, 26))
    with past.on(-3, 20):
        adverts = _advertise(school, review_date=past.day(-1, 26))
    with past.on(-1, 14):
        _hire_baker(bakery, starts_on=past.day(5, 1))
    with past.on(-1, 26):
        _record_outcomes(oven, adverts)
    with past.on(0, _CLOSING_DAY + 1):
        write_note(venture=bakery, period=update_period(chairman), text=_NOTE, by=past.by)
    _add_waiting_proposal(bakery)


class _Past:
    """Moves through the sample's year, and closes each month on the way."""

    def __init__(self, chairman: Chairman) -> None:
        self.today = chairman.today()
        self.by = Actor(chairman.user)
        self._zone = ZoneInfo(chairman.time_zone)
        self._month = -len(books.BAKERY.months)
        self._bookkeepers: list[books.Bookkeeper] = []

    def day(self, month: int, day: int) -> date:
        """`month` counts from this one."""
        return shifted(self.today, month).replace(day=day)

    def on(self, month: int, day: int) -> AbstractContextManager[None]:
        for ended in range(self._month, month):
            with self._morning_of(ended + 1, _CLOSING_DAY):
                for bookkeeper in self._bookkeepers:
                    bookkeeper.close(self.day(ended, 1))
        self._month = month
        return self._morning_of(month, day)

    def _morning_of(self, month: int, day: int) -> AbstractContextManager[None]:
        return clock.set_back(datetime.combine(self.day(month, day), time(9), self._zone))

    def add_venture(
        self, name: str, description: str, stage: Stage, months: books.SampleBooks
    ) -> Venture:
        venture = ventures.create_venture(
            name=name, description=description, stage=stage, by=self.by
        )
        bookkeeper = books.Bookkeeper(venture, months, self.today)
        bookkeeper.open()
        self._bookkeepers.append(bookkeeper)
        return venture


def update_period(chairman: Chairman) -> UpdatePeriod:
    """The last three months that were closed when the sample was made."""
    return UpdatePeriod.of_months(shifted(chairman.day_of(chairman.user.date_joined), -3), 3)


def _proceed(
    venture: Venture,
    question: str,
    test: str,
    *options: OptionText,
    reason: str,
    review_date: date,
    tripwire: TripwireSpec | None = None,
) -> Decision:
    """Decide on the first option."""
    by = Actor(venture.chairman.user)
    text = ProposalText(question, options, test, review_date)
    proposal = create_proposal(venture=venture, text=text, by=by)
    chosen = proposal.options.get(number=0)
    choice = DecisionChoice(
        chosen.pk,
        Ruling.PROCEED,
        reason,
        review_date=review_date,
        tripwires=[tripwire] if tripwire else [],
    )
    decision, _ = decide_proposal(proposal_id=proposal.pk, choice=choice, by=by)
    then = decision.created_at
    Proposal.objects.filter(pk=proposal.pk).update(created_at=then, updated_at=then)
    return decision


def _from_next_month(
    venture: Venture, title: str, one_off: int, cost: int, revenue: int, breakeven: int
) -> OptionText:
    line = _figures(one_off, cost, revenue, breakeven)
    figures = {"breakeven_months": line.pop("breakeven_months")}
    starts_on = shifted(venture.chairman.today(), 1)
    return OptionText(title, figures=figures, schedule=[{"starts_on": starts_on, **line}])


def _lease_van(bakery: Venture, review_date: date) -> None:
    _proceed(
        bakery,
        UNDER_REVIEW,
        "Six cafés order every week.",
        _from_next_month(bakery, "Lease a van", 2_000, 1_800, 2_600, 3),
        _from_next_month(bakery, "Use a courier", 0, 2_300, 2_600, 1),
        reason="Our own driver hears what the cafés want.",
        review_date=review_date,
        tripwire=TripwireSpec("monthly_revenue", "<", 1_800),
    )


def _buy_oven(bakery: Venture, review_date: date) -> Decision:
    oven = {"one_off_cost": 28_000, "monthly_cost": 400, "monthly_revenue": 3_000}
    loan = {"amount": 20_000, "yearly_rate_pct": 8, "term_months": 36}
    starts_on = shifted(bakery.chairman.today(), 1)
    return _proceed(
        bakery,
        "How do we stop selling out by ten?",
        "Bread is still on the shelves at two, and the extra sales cover the oven.",
        OptionText(
            "Buy a second oven, with a loan",
            figures={"breakeven_months": 15},
            schedule=[
                {"label": "Oven", "starts_on": starts_on, **oven},
                {"label": "Bank loan", "starts_on": starts_on, "loan": loan},
            ],
        ),
        _from_next_month(bakery, "Add a night shift", 0, 3_200, 3_000, 36),
        reason="It is over my one-off limit, but we turn customers away every morning.",
        review_date=review_date,
    )


def _advertise(school: Venture, review_date: date) -> Decision:
    return _proceed(
        school,
        "How do we fill the weekend classes?",
        "Both weekend classes run full.",
        _from_next_month(school, "Advertise locally", 1_500, 600, 1_400, 2),
        reason="A cheap way to learn whether anyone beyond our regulars will come.",
        review_date=review_date,
        tripwire=TripwireSpec("monthly_revenue", "<", 700),
    )


def _hire_baker(bakery: Venture, starts_on: date) -> None:
    baker = {"label": "Second baker", "starts_on": starts_on, "monthly_cost": 2_900}
    _proceed(
        bakery,
        "Who bakes when I am away?",
        "The shop opens for a whole week without me.",
        OptionText("Hire a second baker", schedule=[baker], not_applicable=[_BREAKEVEN]),
        reason="It all rests on one pair of hands. A later start leaves time to find another.",
        review_date=shifted(starts_on, 3),
    )


def _record_outcomes(oven: Decision, adverts: Decision) -> None:
    by = Actor(oven.chairman.user)
    outcomes.record_outcome(
        decision=oven,
        result=OutcomeResult.MET,
        actuals={"one_off_cost": 27_400, "monthly_revenue": 3_350},
        note="The afternoon trade was larger than we had guessed.",
        by=by,
    )
    outcomes.record_outcome(
        decision=adverts,
        result=OutcomeResult.NOT_MET,
        actuals={"monthly_cost": 600, "monthly_revenue": 450},
        note="Plenty of clicks, and few bookings.",
        by=by,
    )


def add_plan(chairman: Chairman) -> None:
    bakery = chairman.ventures.get(name=_BAKERY)
    context = {
        site: {
            name: format_amount(Decimal(value), chairman.notation)
            for name, value in figures.items()
        }
        for site, figures in (("shop", _SHOP), ("stall", _STALL))
    }
    text = render_to_string("board/sample/plan.md", context)
    add_document(venture=bakery, name="Growth plan.md", data=text.encode(), by=Actor(chairman.user))


def _add_waiting_proposal(bakery: Venture) -> None:
    options = [
        OptionText(
            "Open a shop by the station",
            "A five-year lease on the corner unit, open from six.",
            ["The lease has no break clause.", "It needs a manager whom we have not met."],
            _SHOP,
            _ratings(growth=90, profit=70, safety=30, speed=40, wellbeing=30),
        ),
        OptionText(
            "Take a stall in the market hall",
            "Four days a week, on a licence that either side can end in a month.",
            ["Trade in winter is thin."],
            _STALL,
            _ratings(growth=40, profit=50, safety=80, speed=90, wellbeing=70),
        ),
    ]
    chairman = bakery.chairman
    in_half_a_year = chairman.today() + timedelta(days=182)
    text = ProposalText(WAITING, options, "The new site covers its costs", in_half_a_year)
    create_proposal(venture=bakery, text=text, by=Actor(chairman.user))
