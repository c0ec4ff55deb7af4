"""What may be scored. The API, the command and the forms all validate with these models."""

from collections.abc import Collection, Mapping, Sized
from enum import StrEnum
from functools import cached_property
from typing import Annotated, Any, Literal, Self, TypeVar
from uuid import UUID

from pydantic import (
    AfterValidator,
    AliasChoices,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    GetPydanticSchema,
    PlainValidator,
    StrictBool,
    TypeAdapter,
    ValidationError,
    WithJsonSchema,
    model_validator,
)
from pydantic_core import PydanticCustomError

from coordinator.scoring import traits
from coordinator.scoring.traits import ASPECTS, FIELDS, NOT_A_WEIGHT
from preferences.base.text import clean_line, clean_text
from preferences.errors import Refused

T = TypeVar("T")


class InvalidInput(Refused, ValueError):
    """A value was refused. The message names the field and what is allowed there."""


def parse(schema: type[T] | TypeAdapter[T], value: object, name: str = "") -> T:
    """Validate a value outside the API, where ninja does it. `name` starts each field's path."""
    adapter = schema if isinstance(schema, TypeAdapter) else TypeAdapter(schema)
    try:
        return adapter.validate_python(value)
    except ValidationError as error:
        sentences = []
        for problem in error.errors()[:10]:
            path = ".".join(map(str, (name, *problem["loc"]))).strip(".")
            # pydantic's own sentence for this names a Python class.
            names_a_class = problem["type"] == "model_type"
            rule = "Input should be an object" if names_a_class else problem["msg"]
            sentences.append(f"{path or 'The input'}: {rule}.")
        raise InvalidInput(clean_line(" ".join(sentences))) from None


def require(condition: object, message: str) -> None:
    """Refuse a value from inside a validator. A ValueError would get pydantic's prefix."""
    if not condition:
        raise PydanticCustomError("refused", "{message}", {"message": message})


def at_most(most: float, unit: str = "") -> AfterValidator:
    """A bound that stays out of the JSON schema, whose published bounds may never tighten."""

    def check(value: Any) -> Any:
        size = len(value) if isinstance(value, Sized) else value
        require(size <= most, f"Input should be at most {most:,.0f} {unit}".strip())
        return value

    return AfterValidator(check)


def without(value: Any, names: Collection[str]) -> Any:
    """A map without the given names. Anything else is left for pydantic to refuse."""
    if not isinstance(value, Mapping):
        return value
    return {name: item for name, item in value.items() if name not in names}


def _given(value: Any) -> Any:
    """Many clients write null for what they leave out, and a name may hold a broken character."""
    if not isinstance(value, Mapping):
        return value
    return {clean_text(str(name)): item for name, item in value.items() if item is not None}


def _clean(value: Any) -> Any:
    return clean_text(value).strip() if isinstance(value, str) else value


def _not_blank(value: T) -> T:
    require(value != "", "Input should not be blank")
    return value


def _identifier(value: Any) -> Any:
    """A union of two types would report each mistake twice."""
    whole = type(value) is int and abs(value) < 2**63
    short = isinstance(value, str) and len(value) <= 200
    require(whole or short, "Input should be a whole number, or text of at most 200 characters")
    return _clean(value)


NotBlank = AfterValidator(_not_blank)
Text = Annotated[str, BeforeValidator(_clean), at_most(2000, "characters")]
Name = Annotated[Text, at_most(200, "characters")]
Identifier = Annotated[str | int, PlainValidator(_identifier, json_schema_input_type=str | int)]
Amount = Annotated[float, Field(strict=True, ge=0), at_most(1e12)]
Rating = Annotated[float, Field(strict=True, ge=0, le=1)]
Criterion = Annotated[Text, NotBlank, at_most(100, "characters")]
Ratings = Annotated[dict[Criterion, Rating], BeforeValidator(_given)]


class InputModel(BaseModel):
    """A caller may send more than is read, so unknown fields are listed and not refused."""

    model_config = ConfigDict(frozen=True, extra="allow")

    _only_given = model_validator(mode="before")(_given)

    def unknown_fields(self, prefix: str = "") -> list[str]:
        return [prefix + clean_line(name[:100]) for name in self.model_extra or ()]


_ALIASES = {"docs": "documentation", "code": "code_quality"}


def _by_aspect(amounts: dict[str, float]) -> dict[str, float] | None:
    """All five aspects under their full names. Nothing but zeros counts as not given."""
    split = dict.fromkeys(ASPECTS, 0.0)
    for name, amount in amounts.items():
        split[_ALIASES.get(name, name)] += amount
    return split if any(split.values()) else None


_AMOUNTS = {name: {"type": "number", "minimum": 0} for name in (*ASPECTS, *_ALIASES)}
AspectName = Literal[
    "tests", "documentation", "code_quality", "performance", "security", "docs", "code"
]
Aspect = Annotated[AspectName, AfterValidator(lambda name: _ALIASES.get(name, name))]
Split = Annotated[
    dict[str, float],
    GetPydanticSchema(lambda _, handler: handler(dict[AspectName, Amount])),
    # This lets a caller send the profile's own priorities back.
    BeforeValidator(lambda split: without(split, [NOT_A_WEIGHT])),
    AfterValidator(_by_aspect),
    WithJsonSchema({"type": "object", "properties": _AMOUNTS}),
]


class Method(StrEnum):
    OVERLAP = "overlap"
    CLASSIC = "classic"


class Recommendation(InputModel):
    """A piece of engineering work. A field that is left out is not assessed."""

    id: Identifier | None = None
    pattern: Name = ""
    verbosity: traits.Verbosity | None = None
    comment_level: traits.CommentLevel | None = None
    doc_level: traits.DocumentationLevel | None = Field(
        default=None, validation_alias=AliasChoices("doc_level", "documentation_level")
    )
    quality_focus: Split | None = None
    auto_fix_confidence: Rating | None = None
    breaking_changes: StrictBool | None = None
    parallel_safe: StrictBool | None = None
    expected_quality: Annotated[float, Field(strict=True, ge=0, le=100)] | None = None
    detail_level: traits.DetailLevel | None = None
    technical_depth: traits.TechnicalDepth | None = None
    needs_explanation: StrictBool | None = None

    @cached_property
    def given(self) -> dict[str, Any]:
        """The scored fields that have a value."""
        return {name: value for name in FIELDS if (value := getattr(self, name)) is not None}


class RatedOption(InputModel):
    id: Identifier | None = None
    impact: Ratings = Field(description="A rating on each business criterion. Higher is better.")


class PlanTask(InputModel):
    task: Annotated[Text, NotBlank]
    aspect: Aspect | None = None
    minutes: Amount = 0
    auto_fix: StrictBool = False
    auto_fix_confidence: Rating = 0
    breaking_changes: StrictBool = False
    security_fixes: StrictBool = False
    major_refactoring: StrictBool = False
    dependency_updates: StrictBool = False


class Plan(InputModel):
    execution_priorities: Annotated[list[PlanTask], at_most(5000, "items")] = []
    figures: dict[str, Any] | None = Field(
        default=None, description="To hold against the limits, as for `POST /gate/evaluate`."
    )
    schedule: list[dict[str, Any]] = Field(default=[], description="Its money, as dated lines.")
    no_money: StrictBool = Field(default=False, description="It costs and earns nothing.")

    @property
    def has_figures(self) -> bool:
        return self.figures is not None or bool(self.schedule) or self.no_money

    @model_validator(mode="after")
    def _has_something_to_review(self) -> Self:
        given = "execution_priorities" in self.model_fields_set or self.has_figures
        require(given, "Give execution_priorities, figures, a schedule or no_money")
        return self


class Execution(InputModel):
    """The work so far."""

    code_style_analysis: Recommendation = Field(
        default_factory=Recommendation,
        description="Only verbosity, comment_level and doc_level are assessed.",
    )
    time_spent: Split | None = Field(default=None, description="Minutes by aspect.")


Recommendations = Annotated[list[Recommendation], at_most(5000, "items")]


class ScopedIn(InputModel):
    """A whole request, in which a misspelt field is refused."""

    model_config = ConfigDict(extra="forbid")

    venture_id: UUID | None = None


class ScoreIn(ScopedIn):
    recommendations: Recommendations
    method: Method = Method.OVERLAP


class FitIn(ScopedIn):
    options: Annotated[list[RatedOption], at_most(1000, "items")]


class ReviewIn(ScopedIn):
    plan: Plan


class MonitorIn(Execution, ScopedIn):
    pass


class AdviseIn(ScopedIn):
    recommendations: Recommendations | None = None
    method: Method = Method.OVERLAP
    plan: Plan | None = None
    execution: Execution | None = None
