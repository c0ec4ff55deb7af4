import pytest

from preferences.models import Actor, Venture
from preferences.state.ventures import going_on, killed_by, state_of, with_state
from preferences.ventures import positions

RISKY = {"drawdown_pct": 80, "monthly_cost": 100}
SAFE = {"drawdown_pct": 1}


@pytest.fixture
def breach(limit, decide):
    limit("risk.max_drawdown_pct", 20)
    return decide(RISKY, override_reason="It is worth the risk")


def test_a_kill_holds_until_it_is_superseded_or_a_later_decision_proceeds(venture, decide):
    assert state_of(venture) == "active"
    kill = decide({}, decision="kill")
    decide({}, decision="pause")
    assert (state_of(venture), killed_by(venture), list(going_on())) == ("killed", kill, [])

    decide({}, decision="pause", supersedes=kill)
    assert (state_of(venture), killed_by(venture), list(going_on())) == ("active", None, [venture])

    decide({}, decision="kill")
    decide({})
    assert state_of(venture) == "active"


def test_a_passing_decision_does_not_clear_the_flag(venture, breach, decide):
    assert decide(SAFE).verdict == "pass"
    assert state_of(venture) == "flagged"


def test_a_correction_deals_with_the_flag(venture, breach, decide):
    decide(SAFE, supersedes=breach)
    assert state_of(venture) == "active"


def test_ending_the_commitment_deals_with_the_flag(chairman, venture, breach):
    positions.end_commitment(decision=breach, by=Actor(chairman.user))
    assert state_of(venture) == "active"


def test_the_flag_returns_if_the_kill_that_answered_it_is_superseded(venture, breach, decide):
    kill = decide({}, decision="kill")
    assert state_of(venture) == "killed"
    decide(SAFE, decision="pause", supersedes=kill)
    assert state_of(venture) == "flagged"


def test_the_states_of_a_list_take_one_query(breach, django_assert_num_queries):
    with django_assert_num_queries(1):
        assert [state_of(venture) for venture in with_state(Venture.objects.all())] == ["flagged"]
