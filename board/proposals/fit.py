"""The coordinator's part in a proposal. Nothing here may reach a member of the board."""

from collections.abc import Mapping
from typing import Any

from preferences.errors import Refused


def checked_engineering(fields: Mapping[str, Any]) -> dict[str, Any]:
    if fields:
        raise Refused("Engineering fields cannot be scored.")
    return {}
