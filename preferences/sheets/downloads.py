"""The formats in which pages and the API offer a table."""

from collections.abc import Mapping

from preferences.errors import Missing
from preferences.sheets import Format

MEDIA_TYPES = [kind.content_type for kind in Format]


def asked_format(query: Mapping[str, object]) -> Format | None:
    name = query.get("format")
    if name is not None and name not in list(Format):
        raise Missing("A file comes as csv, xlsx or json.")
    return Format(str(name)) if name else None
