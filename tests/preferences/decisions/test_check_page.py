import pytest

from preferences.models import Decision
from preferences.ventures import positions
from tests.config.test_once import token_of
from tests.support.people import signed_in

BUDGET = "budget.max_monthly_usd"


@pytest.fixture
def ada(chairman):
    return signed_in(chairman.user)


def filled_in(client, url, **figures):
    """The form as it would be sent after its verdict was shown."""
    shown = client.post(url, figures, headers={"HX-Request": "true"}).context["result"]
    decided = {"title": "Hire", "decision": "proceed", "record": ""}
    return figures | decided | {"gate_version": shown["gate_version"]}


def test_sending_the_form_twice_records_one_decision(ada, venture):
    url = f"/check/{venture.pk}/"
    form = filled_in(ada, url, monthly_cost="3k") | token_of(ada.get(url))

    replies = [ada.post(url, form) for _ in range(2)]

    assert {reply["Location"] for reply in replies} == {Decision.objects.get().get_absolute_url()}


def test_a_changed_limit_shows_the_new_verdict_and_keeps_what_was_typed(ada, venture, limit):
    url = f"/check/{venture.pk}/"
    limit(BUDGET, 5000)
    form = filled_in(ada, url, monthly_cost="3k")
    limit(BUDGET, 2000)

    page = ada.post(url, form).text

    assert not Decision.objects.exists()
    assert all(words in page for words in ("now fail", "at most $2,000", '"3k"', '"Hire"'))


@pytest.mark.parametrize(
    ("figures", "cause"),
    [({"monthly_cost": "5 €"}, "not in USD"), ({"drawdown_pct": "120"}, "between 0 and 100")],
)
def test_a_bad_figure_is_explained(ada, venture, figures, cause):
    assert cause in ada.post(f"/check/{venture.pk}/", figures).text


def test_a_rules_own_figures_are_asked_for_in_the_rules_type(ada, venture, limit):
    limit("rules.a", {"figure": "country", "op": "in", "limit": ["NO", "5"]})
    limit("rules.b", {"figure": "legal review", "op": "==", "limit": True})
    limit("rules.c", {"figure": "churn", "op": "<=", "limit": 5})
    url = f"/check/{venture.pk}/"
    names = {field.label: field.name for field in ada.get(url).context["figures"].asked()}
    typed = {"Country": "no", "Legal review": "false", "Churn": "4%"}

    result = ada.post(url, {names[label]: text for label, text in typed.items()}).context["result"]

    assert [finding["status"] for finding in result["findings"]] == ["ok", "breach", "ok"]


def test_a_correction_starts_from_the_decision_before(ada, venture, limit, decide):
    limit(BUDGET, 5000)
    first = decide({"monthly_cost": 4000, "vendors": ["AWS"]})
    url = f"/check/{venture.pk}/?supersedes={first.pk}"
    page = ada.get(url).text
    assert all(words in page for words in ('value="4,000"', 'value="AWS"', "Passes"))

    ada.post(url, filled_in(ada, url, monthly_cost="4,500"))

    assert positions.position_of(venture).monthly_cost == 4500
    for path in (first.get_absolute_url(), f"{first.get_absolute_url()}review/"):
        assert "Superseded by a decision to proceed:" in ada.get(path).text


def test_a_teammate_checks_but_does_not_decide(teammate, venture):
    tess, url = signed_in(teammate), f"/check/{venture.pk}/"

    assert "Record the decision" not in tess.get(url).text
    assert tess.post(url, filled_in(tess, url, monthly_cost="1")).status_code == 403
