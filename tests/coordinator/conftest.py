from uuid import uuid4

import pytest

from coordinator.learning.schemas import EvidenceIn
from coordinator.profile.evidence import record_evidence
from preferences.models import Actor
from preferences.store import set_preference
from tests.coordinator.examples import VALUES


@pytest.fixture
def owner(chairman):
    return Actor(chairman.user)


@pytest.fixture
def teach(owner):
    """`teach(body, times=1, venture=None)` records evidence, and returns the last update."""

    def record(body, times=1, venture=None):
        for _ in range(times):
            answer = EvidenceIn(**body, task_id=str(uuid4()), venture_id=venture and venture.pk)
            update = record_evidence(answer=answer, by=owner)
        return update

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
