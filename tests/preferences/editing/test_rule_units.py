import pytest

from preferences.models import Preference
from tests.support.people import signed_in


@pytest.mark.parametrize(
    ("typed", "limit", "figure"),
    [
        ("5%", "5%", "4%"),
        ("$2k", "$2,000", "$4"),
        ("6 months", "6 months", "4 months"),
        ("7", "7", "4"),
    ],
)
def test_a_rule_keeps_the_unit_that_it_was_typed_in(chairman, decide, typed, limit, figure):
    ada = signed_in(chairman.user)
    form = {"name": "Mine", "figure": "Churn", "op": "<=", "on_breach": "fail", "enabled": "on"}

    ada.post("/admin/preferences/preference/add/?key=rules.", form | {"limit": typed})

    rule = Preference.objects.get()
    decision = decide({"churn": 4})
    assert rule.text == f"Churn must be at most {limit}"
    assert f'value="{limit}"' in ada.get(f"/admin/preferences/preference/{rule.pk}/change/").text
    assert (
        decision.findings[0]["sentence"] == f"Churn is {figure}, and the limit is at most {limit}."
    )
    assert f'<td class="number">{figure}</td>' in ada.get(decision.get_absolute_url()).text
