import pytest

from preferences.decisions import record_decision
from preferences.store import set_preference


@pytest.fixture
def limit(chairman):
    """`limit(key, value, venture=…)` sets a preference of the first chairman."""
    return lambda key, value, **rest: set_preference(
        chairman=chairman, key=key, value=value, **rest
    ).unwrap()


@pytest.fixture
def decide(chairman, venture):
    """`decide(figures)` proceeds on the first venture."""
    usual = {"venture": venture, "title": "A new oven", "decision": "proceed", "by": chairman.user}
    return lambda figures, **rest: record_decision(figures=figures, **usual | rest)
