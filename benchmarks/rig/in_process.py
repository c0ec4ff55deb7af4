"""Boardroom in the benchmark's own process, on a scratch data folder."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import django

from benchmarks.rig.processes import clean_environment


@contextmanager
def scratch_installation() -> Iterator[Path]:
    """Django can be set up only once, so this is for the whole of a run. It makes no tables."""
    with tempfile.TemporaryDirectory() as folder:
        kept = clean_environment(BOARDROOM_DATA_DIR=folder)
        os.environ.clear()
        os.environ.update(kept, DJANGO_SETTINGS_MODULE="config.settings")
        django.setup()
        yield Path(folder)
