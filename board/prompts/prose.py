"""Text fields for the shapes that a model's answer is held to."""

import re
from collections.abc import Sequence
from typing import Annotated, Any

from django.utils.text import Truncator
from pydantic import AfterValidator, Field

from preferences.base.text import clean_line

_WORD = "[A-Za-z][A-Za-z'-]{0,15}"


def prose(longest: int, *, tiny: bool, openings: Sequence[str] = (), words: int = 22) -> Any:
    """A line of text. One that runs long is cut, since not every server enforces a schema.

    A tiny model is held to one sentence with no figure in it, which starts with an opening.
    """
    rule: dict[str, Any] = {"maxLength": longest}
    if tiny:
        first = f"({'|'.join(map(_literal, openings))})" if openings else "[A-Z][a-z]{1,15}"
        rule = {"pattern": f"^{first}(,? {_WORD}){{2,{words}}}[.?]$"}

    def cut(text: str) -> str:
        return Truncator(clean_line(text)).chars(longest)

    return Annotated[str, AfterValidator(cut), Field(json_schema_extra=rule)]


def _literal(opening: str) -> str:
    return re.sub(r"[^A-Za-z ,']", "", opening)
