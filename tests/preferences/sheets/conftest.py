import operator

import pytest

from preferences.sheets import reading


@pytest.fixture(autouse=True)
def _in_process(monkeypatch):
    """A child for each of these hundreds of small files would take a minute."""
    monkeypatch.setattr(reading, "run_capped", operator.call)
