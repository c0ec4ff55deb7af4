import operator

import pytest

from preferences.base import capped


@pytest.fixture
def child():
    """A test that asks for it has its files read in the real child."""


@pytest.fixture(autouse=True)
def _in_process(request, monkeypatch):
    """A child for each of these hundreds of small files would take a minute."""
    if "child" not in request.fixturenames:
        monkeypatch.setattr(capped, "run_capped", operator.call)
