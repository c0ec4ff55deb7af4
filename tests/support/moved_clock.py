"""`manage.py` on the day that the file `CLOCK_FILE` holds, which a test changes as it goes."""

import os
from datetime import UTC, date, datetime
from pathlib import Path

from django.utils import timezone

from config.cli import main


def now():
    day = date.fromisoformat(Path(os.environ["CLOCK_FILE"]).read_text())
    return datetime.combine(day, datetime.now(UTC).timetz())


if __name__ == "__main__":
    timezone.now = now
    main()
