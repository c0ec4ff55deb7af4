"""Adds what is new to the record of the public interfaces, and refuses to record a break.

python -m tests.promises.record
"""

import json
import os
import sys
from pathlib import Path

import django
from django.test import Client

from tests.promises import names, openapi

OPENAPI = Path(__file__).parents[2] / "docs" / "openapi.json"
NAMES = Path(__file__).with_name("names.txt")


def present():
    return Client(HTTP_HOST="localhost").get("/api/v1/openapi.json").json(), names.public_names()


def recorded():
    return json.loads(OPENAPI.read_text("utf-8")), NAMES.read_text("utf-8").splitlines()


def broken(old, new):
    return openapi.breaks(old[0], new[0]) + names.breaks(old[1], new[1])


if __name__ == "__main__":
    import tests.environment  # noqa: F401 (it keeps the developer's own data out of reach)

    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    django.setup()
    document, lines = now = present()
    if faults := broken(recorded(), now):
        sys.exit("\n".join(["These would break programs that use a release:", *faults]))
    OPENAPI.write_text(json.dumps(document, indent=1, ensure_ascii=False) + "\n", "utf-8")
    NAMES.write_text("\n".join(lines) + "\n", "utf-8")
