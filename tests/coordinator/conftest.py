from uuid import uuid4

import pytest

from coordinator.learning.answers import read_answer
from coordinator.profile.evidence import record_evidence
from preferences.store import set_preference
from tests.coordinator.examples import VALUES


@pytest.fixture
def teach(chairman):
    """`teach(body, times=1, venture=None)` records evidence, and returns the last lesson."""

    def record(body, times=1, **rest):
        answer = read_answer(body)
        for _ in range(times):
            lesson = record_evidence(chairman=chairman, task_id=str(uuid4()), answer=answer, **rest)
        return lesson

    return record


@pytest.fixture
def direct(chairman):
    def set_directive(key, value, **rest):
        set_preference(chairman=chairman, key=str(key), value=value, **rest).unwrap()

    return set_directive


@pytest.fixture
def example_profile(direct):
    for key, value in VALUES.items():
        direct(key, value)
