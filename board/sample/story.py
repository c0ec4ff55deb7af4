"""What is in the sample company. It all goes through the services that a person's clicks reach.

Past months are closed today, as a sheet's would be. No decision is backdated, and there is no
transcript or vote: only a model could give those.
"""

from datetime import date, timedelta
from decimal import Decimal

from django.template.loader import render_to_string

from board.documents.pack import add_document
from board.proposals.deciding import DecisionChoice, decide_proposal
from board.proposals.writing import OptionText, ProposalText, create_proposal
from board.sample import books
from board.updates.notes import write_note
from board.updates.periods import UpdatePeriod
from preferences import store
from preferences.base.amounts import format_amount
from preferences.base.months import last_day, shifted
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
    for key, value in LIMITS.items():
        store.set_preference(chairman=chairman, key=key, value=value).unwrap()
    bakery = _add_venture(
        chairman,
        _BAKERY,
        "A made-up neighbourhood bakery with one busy shop and a small wholesale round.",
        Stage.GROWTH,
        books.BAKERY,
    )
    school = _add_venture(
        chairman,
        "Bread School (sample)",
        "Made-up weekend baking classes, held in the bakery's kitchen.",
        Stage.VALIDATION,
        books.SCHOOL,
    )
    _add_past_decisions(bakery, school)
    _add_later_hire(bakery)
    _add_waiting_proposal(bakery)
    write_note(venture=bakery, period=update_period(bakery), text=_NOTE, by=Actor(chairman.user))


def update_period(bakery: Venture) -> UpdatePeriod:
    """Three closed months, and the one in which the sample's decisions are recorded."""
    made_on = bakery.chairman.day_of(bakery.created_at)
    return UpdatePeriod(shifted(made_on, -3), last_day(made_on))


def _add_venture(
    chairman: Chairman, name: str, description: str, stage: Stage, months: books.SampleBooks
) -> Venture:
    by = Actor(chairman.user)
    venture = ventures.create_venture(name=name, description=description, stage=stage, by=by)
    books.close_months(venture, months)
    return venture


def _proceed(
    venture: Venture,
    question: str,
    test: str,
    *options: OptionText,
    reason: str,
    tripwire: TripwireSpec | None = None,
    review_date: date | None = None,
) -> Decision:
    """Decide on the first option. With no date, its review is due today."""
    by = Actor(venture.chairman.user)
    review_date = review_date or venture.chairman.today()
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
    return decide_proposal(proposal_id=proposal.pk, choice=choice, by=by)[0]


def _add_past_decisions(bakery: Venture, school: Venture) -> None:
    by = Actor(bakery.chairman.user)
    oven = _proceed(
        bakery,
        "How do we stop selling out by ten?",
        "Bread is still on the shelves at two, and the extra sales cover the oven.",
        OptionText(
            "Buy a second oven, with a loan",
            figures={"breakeven_months": 15},
            schedule=[
                {
                    "label": "Oven",
                    "one_off_cost": 28_000,
                    "monthly_cost": 400,
                    "monthly_revenue": 3_000,
                },
                {
                    "label": "Bank loan",
                    "loan": {"amount": 20_000, "yearly_rate_pct": 8, "term_months": 36},
                },
            ],
        ),
        OptionText("Add a night shift", figures=_figures(0, 3_200, 3_000, 36)),
        reason="It is over my one-off limit, but we turn customers away every morning.",
    )
    outcomes.record_outcome(
        decision=oven,
        result=OutcomeResult.MET,
        actuals={"one_off_cost": 27_400, "monthly_revenue": 3_350},
        note="The afternoon trade was larger than we had guessed.",
        by=by,
    )
    adverts = _proceed(
        school,
        "How do we fill the weekend classes?",
        "Both weekend classes run full.",
        OptionText("Advertise locally", figures=_figures(1_500, 600, 1_400, 2)),
        reason="A cheap way to learn whether anyone beyond our regulars will come.",
        tripwire=TripwireSpec("monthly_revenue", "<", 700),
    )
    outcomes.record_outcome(
        decision=adverts,
        result=OutcomeResult.NOT_MET,
        actuals={"monthly_cost": 600, "monthly_revenue": 450},
        note="Plenty of clicks, and few bookings.",
        by=by,
    )
    _proceed(
        bakery,
        UNDER_REVIEW,
        "Six cafés order every week.",
        OptionText("Lease a van", figures=_figures(2_000, 1_800, 2_600, 3)),
        OptionText("Use a courier", figures=_figures(0, 2_300, 2_600, 1)),
        reason="Our own driver hears what the cafés want.",
        tripwire=TripwireSpec("monthly_revenue", "<", 1_800),
    )


def _add_later_hire(bakery: Venture) -> None:
    today = bakery.chairman.today()
    baker = {"label": "Second baker", "starts_on": shifted(today, 5), "monthly_cost": 2_900}
    _proceed(
        bakery,
        "Who bakes when I am away?",
        "The shop opens for a whole week without me.",
        OptionText("Hire a second baker", schedule=[baker], not_applicable=[_BREAKEVEN]),
        reason="It all rests on one pair of hands. A later start leaves time to find another.",
        review_date=shifted(today, 8),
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
