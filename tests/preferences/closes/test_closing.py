from datetime import date, timedelta
from decimal import Decimal

import pytest

from preferences.accounts import access, chairmen
from preferences.closes import history, trend
from preferences.errors import Refused
from preferences.ledger.verify import verify_database
from preferences.models import Review
from preferences.outcomes import services as outcomes
from preferences.ventures import positions
from preferences.ventures import services as ventures
from preferences.ventures.baselines import set_baseline

FEBRUARY_3 = date(2027, 2, 3)


@pytest.fixture(autouse=True)
def _ledger_verifies(db):
    yield
    assert verify_database(access.all_chairmen()).intact


@pytest.fixture
def commit(decide):
    return lambda **line: decide({}, schedule=[line], override_reason="No limit is set.")


def in_force(venture):
    baseline = venture.baselines.first()
    return baseline.as_of, baseline.cash, baseline.monthly_cost, baseline.monthly_revenue


def expected(close):
    return close.expected_cash, close.expected_cost, close.expected_revenue


def test_the_latest_close_is_the_baseline_and_keeps_the_growth(studio, clock, close, by):
    set_baseline(venture=studio, cash=620_000, revenue_growth_pct=7, by=by)
    clock(FEBRUARY_3)

    january = close("2027-01", cash=555_000, cost=97_000, revenue=32_000, one_off_cost=8_000)

    assert in_force(studio) == (date(2027, 1, 31), 555_000, 89_000, 32_000)
    assert studio.baselines.first().revenue_growth_pct == 7
    assert expected(january) == (564_100, 88_000, 32_100)
    assert studio.chairman.entries.get(number=january.entry_number).kind == "close"


@pytest.mark.parametrize(("growth", "april"), [(10, 43_923), (-50, 1_875)])
def test_a_contract_in_the_books_does_not_grow_and_leaves_nothing_behind(
    studio, clock, close, commit, by, growth, april
):
    set_baseline(venture=studio, cash=620_000, revenue_growth_pct=growth, by=by)
    commit(monthly_revenue=50_000, starts_on="2027-01-01", ends_on="2027-03-31")
    clock(FEBRUARY_3)
    before = positions.forecast_of(studio).months

    close("2027-01", revenue=50_000 + 300 * (100 + growth))

    after = positions.forecast_of(studio).months
    assert [month.revenue for month in after] == [month.revenue for month in before]
    assert after[2].revenue == april

    set_baseline(venture=studio, cash=600_000, by=by)
    assert positions.forecast_of(studio).months[2].revenue == april


def test_a_close_keeps_the_season(studio, clock, close, by):
    season = [1000 * month for month in range(1, 13)]
    set_baseline(venture=studio, cash=620_000, revenue_by_month=season, by=by)
    clock(FEBRUARY_3)

    assert close("2027-01", revenue=1_500).expected_revenue == 1_000
    assert list(studio.baselines.first().season) == season


def test_the_forecast_for_a_month_counts_what_was_committed_in_it(studio, clock, close, commit):
    commit(starts_on="2027-01-22", monthly_cost=3_100, one_off_cost=5_000, cash_in=50_000)
    clock(FEBRUARY_3)

    assert expected(close("2027-01")) == (606_000, 94_000, 30_000)


def test_a_decision_on_the_baselines_own_day_is_expected_only_from_then(
    venture, clock, close, by, decide
):
    clock(date(2026, 12, 25))
    set_baseline(venture=venture, cash=40_000, monthly_cost=4_000, monthly_revenue=5_000, by=by)
    decide({"monthly_cost": 800, "monthly_revenue": 1_400, "one_off_cost": 0})
    clock(date(2027, 1, 4))

    december = close("2026-12", cash=40_310, cost=4_155, revenue=5_271, full_month=True)

    assert [round(amount) for amount in expected(december)] == [40_310, 4_155, 5_271]
    baseline = venture.baselines.first()
    assert (baseline.monthly_cost, baseline.monthly_revenue) == (4_800, 6_400)


def test_a_baseline_from_the_middle_of_a_month_stands_for_all_of_it(venture, clock, close, by):
    clock(date(2027, 4, 15))
    set_baseline(venture=venture, cash=10_000, monthly_cost=3_000, monthly_revenue=600, by=by)
    clock(date(2027, 5, 1))

    assert expected(close("2027-04")) == (8_800, 3_000, 600)


@pytest.mark.parametrize(
    ("line", "cost_in_january", "cost_in_february"),
    [
        ({"starts_on": "2027-01-22"}, 89_000, 91_100),
        ({"starts_on": "2027-01-01"}, 91_100, 91_100),
        ({"starts_on": "2027-02-01"}, 88_000, 91_100),
        ({"ends_on": "2027-01-10"}, 89_000, 88_000),
        ({"ends_on": "2027-01-31"}, 91_100, 88_000),
    ],
)
def test_a_full_month_gives_the_same_forecast_as_before_the_close(
    studio, clock, close, commit, line, cost_in_january, cost_in_february
):
    commit(monthly_cost=3_100, **line)
    clock(FEBRUARY_3)
    assert positions.position_of(studio).monthly_cost == cost_in_february

    close("2027-01", cost=cost_in_january, full_month=True)

    assert positions.position_of(studio).monthly_cost == cost_in_february


def test_a_decision_on_the_month_s_last_day_is_not_swallowed(studio, clock, close, commit):
    clock(date(2027, 1, 31))
    commit(monthly_cost=3_100)
    clock(FEBRUARY_3)

    close("2027-01", full_month=True)

    assert positions.position_of(studio).monthly_cost == 91_100


def test_a_correction_is_another_close_against_the_same_forecast(studio, clock, close):
    clock(FEBRUARY_3)
    first = close("2027-01", cash=56_200)

    second = close("2027-01", cash=561_000)

    assert second.corrects == first
    assert expected(second) == (562_000, 88_000, 30_000)
    assert list(history.closes_of(studio)) == [second]
    assert in_force(studio)[1] == 561_000


def test_the_same_figures_again_write_nothing(studio, clock, close):
    clock(FEBRUARY_3)
    first = close("2027-01")
    entries = studio.chairman.entries.count()

    assert close("2027-01", cash=Decimal("562000.00")) == first
    assert studio.chairman.entries.count() == entries


def test_an_earlier_month_leaves_the_baseline_alone(studio, clock, close):
    clock(date(2027, 3, 1))
    close("2027-02", cash=504_000)

    assert expected(close("2027-01")) == (None, None, None)
    assert in_force(studio)[:2] == (date(2027, 2, 28), 504_000)


def test_a_newer_baseline_can_be_kept(studio, clock, close, by):
    clock(FEBRUARY_3)
    set_baseline(venture=studio, cash=2_000_000, by=by)

    close("2027-01", keep_baseline=True)
    assert in_force(studio)[:2] == (FEBRUARY_3, 2_000_000)
    close("2027-01", cash=561_000)
    assert in_force(studio)[:2] == (date(2027, 1, 31), 561_000)


@pytest.mark.parametrize(
    ("month", "figures", "message"),
    [
        ("2027-02", {}, "February 2027 is not over yet"),
        ("2027-13", {}, "is not a month such as 2027-01"),
        ("0001-01", {}, "is not a month such as 2027-01"),
        ("2027-01", {"cost": -1}, "cost must be 0 or more"),
        ("2027-01", {"cash": None}, "cash must be a number"),
        ("2027-01", {"one_off_cost": 88_001}, "cannot be more than the cost"),
    ],
)
def test_a_bad_close_stores_nothing(studio, clock, close, month, figures, message):
    clock(FEBRUARY_3)

    with pytest.raises(Refused, match=message):
        close(month, **figures)

    assert not studio.closes.exists()
    assert studio.baselines.count() == 1


def test_a_month_is_over_by_the_chairman_s_clock(studio, clock, close, by):
    clock(date(2027, 1, 31))
    with pytest.raises(Refused):
        close("2027-01")

    chairmen.update_chairman(time_zone="Pacific/Kiritimati", by=by)

    assert close("2027-01").month == date(2027, 1, 1)


def test_the_earliest_open_month_is_asked_for(studio, clock, close, by):
    assert history.month_to_close(studio) is None
    clock(date(2027, 3, 1))
    assert history.month_to_close(studio) == date(2027, 1, 1)
    close("2027-01")
    assert history.month_to_close(studio) == date(2027, 2, 1)
    ventures.set_archived(venture=studio, archived=True, by=by)
    assert history.month_to_close(studio) is None


class TestTrend:
    def test_growth_is_offered_from_three_months_in_a_row(self, studio, clock, close):
        clock(date(2027, 6, 1))
        close("2027-01", revenue=10)
        close("2027-03", revenue=30_000)
        close("2027-04", revenue=33_000)
        assert trend.offers(trend.measure(studio), studio.baselines.first()) == {}

        close("2027-05", revenue=36_300, cost=98_000, one_off_cost=10_000)

        offers = trend.offers(trend.measure(studio), studio.baselines.first())
        assert offers == {"revenue_growth_pct": 10}
        assert studio.baselines.first().revenue_growth_pct == 0

    def test_accepting_growth_changes_nothing_else(self, studio, clock, close, commit, by):
        clock(date(2027, 4, 1))
        for month, revenue in (("01", 30_000), ("02", 27_000), ("03", 24_300)):
            close(f"2027-{month}", revenue=revenue)
        set_baseline(venture=studio, cash=400_000, by=by)
        commit(monthly_cost=500, one_off_cost=9_000)
        before = positions.position_of(studio)

        accepted = trend.accept(venture=studio, parts=["revenue_growth_pct"], by=by)

        assert accepted.revenue_growth_pct == -10
        assert positions.position_of(studio) == before
        assert trend.accept(venture=studio, parts=["revenue_growth_pct"], by=by) == accepted

    def test_the_season_takes_twelve_months(self, studio, clock, close, by):
        clock(date(2027, 3, 1))
        for month in (*range(4, 13), 1, 2):
            close(f"{2027 if month < 3 else 2026}-{month:02}", revenue=1000 * month)
        with pytest.raises(Refused, match="a season takes twelve"):
            trend.accept(venture=studio, parts=["revenue_by_month"], by=by)
        close("2026-03", revenue=3000)

        baseline = trend.accept(venture=studio, parts=["revenue_by_month"], by=by)

        assert list(baseline.season) == [1000 * month for month in range(1, 13)]
        assert trend.offers(trend.measure(studio), baseline) == {}


class TestTripwires:
    @pytest.fixture
    def watch(self, studio, clock, commit, by):
        def watch(figure, op, value, day=date(2027, 1, 31)):
            decision = commit(monthly_cost=0, one_off_cost=1)
            wire = outcomes.TripwireSpec(figure, op, value, day)
            outcomes.plan_review(decision=decision, review_date=None, tripwires=[wire], by=by)
            clock(FEBRUARY_3)
            return decision

        return watch

    def is_reopened(self, decision):
        return Review.objects.get(pk=decision.pk).reopened_at is not None

    @pytest.mark.parametrize(
        ("wire", "sentence"),
        [
            (("cash", "<", 600_000), "cash is under $600,000: it was $562,000"),
            (("total_monthly_cost", ">", 87_000), "monthly cost is over $87,000: it was $88,000"),
            (
                ("total_monthly_revenue", "<", 31_000),
                "monthly revenue is under $31,000: it was $30,000",
            ),
            (("runway_months", "<", 10), "runway is under 10 months: it was 9.68 months"),
        ],
    )
    def test_each_of_the_venture_s_figures_reopens_a_decision(self, watch, close, wire, sentence):
        decision = watch(*wire)

        [crossed] = close("2027-01").crossed

        assert crossed["sentence"] == f"The venture’s {sentence} at the close of January 2027."
        assert self.is_reopened(decision)

    @pytest.mark.parametrize(
        "wire",
        [
            ("cash", "<", 562_000),
            ("monthly_cost", ">", 1),
            ("cash", "<", 600_000, FEBRUARY_3 + timedelta(1)),
        ],
        ids=["not crossed", "the decision's own", "not yet"],
    )
    def test_other_tripwires_stay_quiet(self, watch, close, wire):
        decision = watch(*wire)

        assert close("2027-01").crossed == []
        assert not self.is_reopened(decision)

    def test_an_ended_decision_is_not_watched(self, watch, close, by):
        positions.end_commitment(decision=watch("cash", "<", 600_000), by=by)

        assert close("2027-01").crossed == []

    def test_an_outcome_that_is_silent_on_the_figure_leaves_it_reopened(self, watch, close, by):
        decision = watch("cash", "<", 600_000)
        close("2027-01")

        outcomes.record_outcome(decision=decision, result="met", by=by)
        assert self.is_reopened(decision)
        outcomes.record_outcome(decision=decision, result="met", actuals={"cash": 700_000}, by=by)
        assert not self.is_reopened(decision)

    def test_correcting_a_slip_takes_the_reopening_back(self, watch, close):
        decision = watch("cash", "<", 100_000)
        close("2027-01", cash=56_200)
        assert self.is_reopened(decision)

        close("2027-01", cash=562_000)

        assert not self.is_reopened(decision)

    def test_a_decision_left_to_stand_is_asked_about_by_the_next_month_only(
        self, watch, close, clock, by
    ):
        decision = watch("cash", "<", 600_000)
        close("2027-01")
        outcomes.uphold(decision=decision, reason="A payment is late.", by=by)

        close("2027-01", cash=561_000)
        assert not self.is_reopened(decision)
        clock(date(2027, 3, 1))
        close("2027-02")
        assert self.is_reopened(decision)
