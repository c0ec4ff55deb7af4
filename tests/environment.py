"""A pytest plugin, loaded before Django: tests see none of the developer's keys or data."""

import atexit
import os
import shutil
import tempfile

from hypothesis import settings

for name in list(os.environ):
    if name.startswith(("ANTHROPIC_", "CLAUDE_", "OPENAI_", "BOARDROOM_", "EMAIL_URL")):
        del os.environ[name]

os.environ["BOARDROOM_DATA_DIR"] = tempfile.mkdtemp(prefix="boardroom-test-")
atexit.register(shutil.rmtree, os.environ["BOARDROOM_DATA_DIR"], ignore_errors=True)
# Every server and command that a test starts would otherwise compile the project afresh.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# It would hide a line that a command forgets to flush.
os.environ.pop("PYTHONUNBUFFERED", None)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
