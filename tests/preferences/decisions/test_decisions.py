from datetime import timedelta
from decimal import Decimal

import pytest

from preferences import checks, decisions, ledger, store
from preferences.accounts import chairmen
from preferences.errors import Conflict, Forbidden, Missing, Refused
from preferences.ledger import mirrors
from preferences.models import Actor, Decision
from preferences.ventures import positions
from preferences.ventures import services as ventures
from tests.support.racing import race

DRAWDOWN = "risk.max_drawdown_pct"
BUDGET = "budget.max_monthly_usd"


def check(venture, figures, **rest):
    return checks.standing(chairman=venture.chairman, venture=venture, **rest).check(figures)


def baseline(venture, **amounts):
    return positions.set_baseline(venture=venture, by=Actor(venture.chairman.user), **amounts)


def test_an_approved_spend_counts_against_the_budget_until_it_ends(venture, limit, decide):
    limit(BUDGET, 5000)
    decide({"monthly_cost": 4000}, decision="pause")
    assert check(venture, {"monthly_cost": 3000}).verdict == "pass"

    approved = decide({"monthly_cost": 4000})
    assert check(venture, {"monthly_cost": 3000}).verdict == "fail"

    positions.end_commitment(decision=approved, by=Actor(venture.chairman.user))
    assert check(venture, {"monthly_cost": 3000}).verdict == "pass"
    with pytest.raises(Conflict, match="already ended"):
        positions.end_commitment(decision=approved, by=Actor(venture.chairman.user))


def test_a_purchase_past_the_cash_in_the_bank_fails(venture, decide):
    baseline(venture, cash=40000)

    assert check(venture, {"one_off_cost": 60000}).verdict == "fail"
    decide({"one_off_cost": 30000})
    assert check(venture, {"one_off_cost": 10001}).verdict == "fail"


def test_a_new_baseline_absorbs_what_is_not_carried_over(venture, decide):
    paid, unpaid = decide({"monthly_cost": 100}), decide({"monthly_cost": 20, "one_off_cost": 7})

    baseline(venture, cash=Decimal("99999999999999.99"), monthly_cost=150, carry_over=[unpaid.pk])

    position = positions.position_of(venture)
    assert (position.cash, position.monthly_cost) == (Decimal("99999999999992.99"), 170)
    assert venture.chairman.entries.latest("number").document["content"]["absorbed"] == [
        str(paid.pk)
    ]
    with pytest.raises(Refused, match="not an open commitment"):
        baseline(venture, cash=0, carry_over=[paid.pk])
    with pytest.raises(Refused, match="future"):
        baseline(venture, cash=0, as_of=venture.chairman.today() + timedelta(days=1))


def test_a_correction_replaces_the_money_of_the_decision_before(venture, limit, decide):
    limit(BUDGET, 5000)
    first = decide({"monthly_cost": 4000})

    second = decide({"monthly_cost": 4500}, supersedes=first)

    assert (second.verdict, positions.position_of(venture).monthly_cost) == ("pass", 4500)
    with pytest.raises(Conflict, match="already superseded"):
        decide({"monthly_cost": 1}, supersedes=first)
    other = ventures.create_venture(by=Actor(venture.chairman.user), name="Van")
    with pytest.raises(Refused, match="same venture"):
        decide({"monthly_cost": 1}, supersedes=second, venture=other)


def test_a_kill_takes_a_venture_out_of_the_portfolio(chairman, venture, limit, decide):
    limit("portfolio.max_monthly", 1000)
    van = ventures.create_venture(by=Actor(chairman.user), name="Van")
    baseline(venture, cash=0, monthly_cost=800)
    assert check(van, {"monthly_cost": 300}).findings[0].actual == 1100

    kill = decide({}, decision="kill")
    assert check(van, {"monthly_cost": 300}).verdict == "pass"

    decide({}, decision="pause", supersedes=kill)
    assert check(van, {"monthly_cost": 300}).verdict == "fail"


def test_proceeding_against_the_gate_needs_a_reason(venture, limit, decide):
    row = limit(DRAWDOWN, 15, venture=venture)
    limit(BUDGET, 5000)
    limit("my.note", "not a limit")
    with pytest.raises(Refused, match="override_reason"):
        decide({"drawdown_pct": 20})
    assert not Decision.objects.exists()

    decide({"drawdown_pct": 20}, override_reason="The upside is worth it")
    store.delete_preference(chairman=venture.chairman, venture=venture, key=DRAWDOWN)

    stored = Decision.objects.get()
    assert (stored.verdict, stored.health_score, stored.recommendation) == ("kill", "red", "kill")
    assert stored.risks_acknowledged == [DRAWDOWN, BUDGET]
    assert (stored.preference_key, stored.preference_ref_id) == (DRAWDOWN, row.pk)
    assert stored.preference_snapshot == {
        DRAWDOWN: {"value": 15, "scope": "venture", "valueType": "number"},
        BUDGET: {"value": 5000, "scope": "global", "valueType": "number"},
    }


def test_a_row_alone_gives_its_verdict_again_and_equals_its_entry(
    venture, limit, decide, django_assert_num_queries
):
    limit(BUDGET, 5000.5)
    limit(DRAWDOWN, 1e-7, source="inferred")
    limit("finance.min_runway_months", 7)
    limit("finance.min_ltv_cac", 3)
    limit("rules.region", {"figure": "region", "op": "in", "limit": ["EU"], "on_breach": "kill"})
    baseline(venture, cash=40000.1, monthly_cost=0.1)
    whole = {"monthly_cost": 3000, "one_off_cost": 0.2, "region": "eu", "drawdown_pct": 5}
    decide(whole, not_applicable=["finance.min_ltv_cac"], attachment={"vote": Decimal("0.10")})
    for figures in (whole, {}, {"region": "US", "ltv": 1e15, "cac": 3e-12}):
        decide(figures, override_reason="Zoë said so")
    limit(BUDGET, 1)
    baseline(venture, cash=0)

    rows = list(Decision.objects.order_by("entry_number"))
    with django_assert_num_queries(0):
        again = [decisions.derive_again(row).as_json() for row in rows]

    assert [row.verdict for row in rows] == ["pass", "fail", "incomplete", "kill"]
    for row, result in zip(rows, again, strict=True):
        assert ledger.canonical(result) == ledger.canonical({k: getattr(row, k) for k in result})
        assert ledger.canonical(mirrors.frozen_columns(row)) in bytes(row.entry.body)
    assert rows[0].entry.document["content"]["attachment"] == {"vote": "0.1"}


def test_a_limit_changed_after_the_verdict_asks_again(venture, limit, decide):
    limit(BUDGET, 5000)
    shown = check(venture, {"monthly_cost": 10}).inputs.version()
    limit(BUDGET, 5)

    with pytest.raises(decisions.StaleVerdict, match="now fail"):
        decide({"monthly_cost": 10}, gate_version=shown)

    limit(BUDGET, 5000)
    assert decide({"monthly_cost": 10.0}, gate_version=shown).verdict == "pass"


def test_of_several_approvals_at_once_one_takes_the_last_of_the_budget(
    transactional_db, limit, decide
):
    limit(BUDGET, 5000)

    def approve(_):
        try:
            return decide({"monthly_cost": 3000}).verdict
        except Refused:
            return "refused"

    assert sorted(race(6, approve)) == ["pass", *["refused"] * 5]


def test_the_snapshot_is_the_limit_that_stood_at_its_place_in_the_chain(
    transactional_db, chairman, limit, decide
):
    limit(DRAWDOWN, 50)

    race(12, lambda n: limit(DRAWDOWN, n) if n % 2 else decide({"drawdown_pct": 6}, decision="fix"))

    for entry in chairman.entries.order_by("number"):
        content = entry.document["content"]
        if entry.kind == "preference":
            standing = content["after"]["value"]
        else:
            assert content["decision"]["preference_snapshot"][DRAWDOWN]["value"] == standing
            assert content["decision"]["verdict"] == ("pass" if standing >= 6 else "kill")
    assert chairman.entries.count() == 13


def test_the_system_proceeds_only_on_a_pass_and_only_when_allowed(limit, decide):
    limit(BUDGET, 5000)
    limit("gate.auto_proceed", True, source="inferred")
    with pytest.raises(Conflict, match="auto_proceed"):
        decide({"monthly_cost": 1}, by=None)

    limit("gate.auto_proceed", True)
    with pytest.raises(Conflict, match="passes"):
        decide({"monthly_cost": 5001}, by=None, override_reason="Why not")
    assert decide({"monthly_cost": 1}, by=None).entry.document["by"] is None


def test_only_the_chairman_decides_and_not_on_an_archived_venture(
    venture, decide, teammate, stranger
):
    with pytest.raises(Forbidden):
        decide({}, by=teammate)
    with pytest.raises(Missing):
        decide({}, by=stranger.user)
    ventures.set_archived(venture=venture, archived=True, by=Actor(venture.chairman.user))
    with pytest.raises(Conflict, match="archived"):
        decide({})


def test_a_recorded_decision_is_final(chairman, venture, decide):
    chairmen.update_chairman(by=Actor(chairman.user), currency="eur")
    row = decide({})
    chairman.user.username, chairman.user.is_active = "gone", False
    chairman.user.save()

    linked = decisions.link_decision_to_preferences(
        decision=row, result=check(venture, {}), preferences={}
    )

    assert not linked.success
    for attempt in (row.save, row.delete):
        with pytest.raises(Conflict, match="never"):
            attempt()
    with pytest.raises(Conflict, match="stays EUR"):
        chairmen.update_chairman(by=Actor(chairman.user), currency="USD")
    assert Decision.objects.get().decided_by_name == "ada"
