"""Text fields for the shapes that a model's answer is held to."""

from typing import Annotated, Any

from django.utils.text import Truncator
from pydantic import AfterValidator, Field

from preferences.base.text import clean_line


def prose(longest: int) -> Any:
    """A line of text. One that runs long is cut, since not every server enforces a schema."""

    def cut(text: str) -> str:
        return Truncator(clean_line(text)).chars(longest)

    return Annotated[str, AfterValidator(cut), Field(json_schema_extra={"maxLength": longest})]
