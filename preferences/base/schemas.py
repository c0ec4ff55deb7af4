"""Schemas that every part of the API shares."""

from copy import copy
from decimal import Decimal
from typing import Annotated, Any

from ninja import Schema
from ninja.pagination import LimitOffsetPagination
from ninja.renderers import JSONRenderer
from ninja.responses import NinjaJSONEncoder
from pydantic import BeforeValidator, ConfigDict, Field, ValidationInfo, field_validator

from preferences.base.amounts import json_number


def _decimal_as_number(value: object) -> object:
    return json_number(value) if isinstance(value, Decimal) else value


Number = Annotated[int | float, BeforeValidator(_decimal_as_number)]


class Body(Schema):
    """A request's body. A misspelt field is refused, not ignored."""

    model_config = ConfigDict(extra="forbid")

    @field_validator("*", mode="before")
    @classmethod
    def _null_is_the_default(cls, value: Any, info: ValidationInfo) -> Any:
        """Many clients write null for an optional field that they leave out."""
        field = cls.model_fields[info.field_name or ""]
        return value if value is not None or field.is_required() else copy(field.default)


class Success(Schema):
    success: bool = True


class Pages(LimitOffsetPagination):
    """For `@paginate(Pages)`. Ninja's own lets an offset overflow the database's integers."""

    class Input(Schema):
        limit: int = Field(100, ge=1, le=10**9)
        offset: int = Field(0, ge=0, le=10**9)


def sends(*media_types: str) -> dict[str, Any]:
    """For the `openapi_extra` of a route that can reply with something other than a schema."""
    return {"responses": {200: {"content": {kind.partition(";")[0]: {} for kind in media_types}}}}


class NumberEncoder(NinjaJSONEncoder):
    """Writes a decimal as a JSON number, where Django would write a string."""

    def default(self, o: Any) -> Any:
        return json_number(o) if isinstance(o, Decimal) else super().default(o)


class NumberRenderer(JSONRenderer):
    encoder_class = NumberEncoder
