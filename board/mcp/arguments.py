"""What each tool takes. The descriptions are all that an agent knows of them."""

from collections.abc import Mapping
from datetime import date
from typing import Annotated, Any, Self
from uuid import UUID

from pydantic import ConfigDict, Field, StrictBool, WithJsonSchema, model_validator
from pydantic.json_schema import SkipJsonSchema

from board.proposals.api import OptionIn
from coordinator.learning.schemas import EvidenceIn
from coordinator.scoring.schemas import InputModel, MonitorIn, Plan, ScoreIn, require
from preferences import gate
from preferences.base.amounts import Unit

LONGEST_WAIT = 600
_VENTURE = "A venture's whole name, or its id."
_UNITS = {
    Unit.MONEY: ", in the chairman's currency",
    Unit.PERCENT: ", in percent: 15 is 15%",
    Unit.MONTHS: ", in months",
}


def _figure(figure: gate.Figure) -> dict[str, Any]:
    if figure.unit is None:
        description = f"{figure.label} that the plan uses. An empty list means none."
        return {"type": "array", "items": {"type": "string"}, "description": description}
    return {"type": "number", "description": f"{figure.label}{_UNITS.get(figure.unit, '')}."}


def _exactly(properties: dict[str, Any], **rest: Any) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "additionalProperties": False, **rest}


_NUMBER = {"type": "number"}
_DAY = {"type": "string", "format": "date"}
_LINE = {
    "label": {"type": "string"},
    "starts_on": _DAY | {"description": "Today, if left out."},
    "ends_on": _DAY | {"description": "Never, if left out."},
    **dict.fromkeys((*gate.SUMMED, "cash_in"), _NUMBER),
    "ramp_months": {"type": "integer", "description": "How long the revenue takes to build."},
    "loan": _exactly(
        dict.fromkeys(gate.LOAN_FIELDS, _NUMBER),
        required=list(gate.LOAN_FIELDS),
        description="In place of the line's amounts.",
    ),
}

# The gate checks these itself, so that an agent is refused in the same words as a person.
Figures = Annotated[
    dict[str, Any],
    WithJsonSchema(
        {
            "type": "object",
            "description": "What the plan adds to the venture. A figure that is left out is "
            "unknown and does not pass, so give 0 where it is 0. Any other name must be one "
            "that get_limits says a rule needs.",
            "properties": {
                name: _figure(figure) for name, figure in gate.FIGURES.items() if not figure.formula
            },
        }
    ),
]
Schedule = Annotated[
    list[dict[str, Any]],
    WithJsonSchema(
        {
            "type": "array",
            "description": "Money that starts later, ends or ramps up, as dated lines. It takes "
            "the place of monthly_cost, monthly_revenue and one_off_cost in figures.",
            "maxItems": gate.MOST_LINES,
            "items": _exactly(_LINE),
        }
    ),
]
NoMoney = Annotated[StrictBool, Field(description="The plan costs and earns nothing.")]


class Arguments(InputModel):
    model_config = ConfigDict(extra="forbid")


class VentureArguments(Arguments):
    venture: str | None = Field(default=None, description=_VENTURE)

    @model_validator(mode="before")
    @classmethod
    def _not_as_in_the_api(cls, value: Any) -> Any:
        as_in_the_api = isinstance(value, Mapping) and "venture_id" in value
        require(not as_in_the_api, "Give the venture's name or id as venture, not venture_id")
        return value


class CheckArguments(VentureArguments):
    venture: str = Field(description=_VENTURE)
    figures: Figures = {}
    schedule: Schedule = []
    no_money: NoMoney = False

    @model_validator(mode="after")
    def _has_something_to_check(self) -> Self:
        given = "figures" in self.model_fields_set or self.schedule or self.no_money
        require(given, "Give figures, a schedule or no_money")
        return self


class AskArguments(VentureArguments):
    question: str | None = Field(
        default=None, description="With its figures. Leave it out to wait for the last answer."
    )
    session_id: UUID | None = Field(default=None, description="To go on with a session of yours.")
    wait_seconds: float = Field(default=50, ge=0, le=LONGEST_WAIT)


class ProposedOption(OptionIn):
    id: SkipJsonSchema[None] = None
    figures: Figures = {}
    schedule: Schedule = []
    no_money: NoMoney = False
    impact: dict[str, Any] = Field(
        {}, description="A rating from 0 to 1 on each of the profile's decision_criteria."
    )
    not_applicable: list[str] = Field(
        [], description="Keys of limits that you hold do not apply. The chairman judges that."
    )
    engineering: dict[str, Any] = Field(
        {}, description="The fields of a recommendation, as for score_recommendations."
    )


class ProposalArguments(VentureArguments):
    venture: str = Field(description=_VENTURE)
    question: str = Field(description="What the chairman is to decide, in up to 200 characters.")
    options: list[ProposedOption] = Field(description="One to four.")
    success_test: str = Field(default="", description="How to tell later that it worked.")
    success_by: date | None = None


class SearchArguments(VentureArguments):
    query: str = Field(default="", description="Words that are all in the title or the reason.")
    verdict: gate.Verdict | None = None
    limit: int = Field(default=20, ge=1, le=100)
    offset: int = Field(default=0, ge=0, le=10**9)


class PlanWithFigures(Plan):
    model_config = ConfigDict(extra="forbid")

    figures: Figures | None = None
    schedule: Schedule = []


class ReviewArguments(VentureArguments):
    plan: PlanWithFigures

    @model_validator(mode="after")
    def _figures_have_a_venture(self) -> Self:
        # With none, its own limits and what it already spends would be left out, and more passes.
        named = self.venture is not None or not self.plan.has_figures
        require(named, "Name the venture that the plan's figures are for")
        return self


class ScoreArguments(VentureArguments, ScoreIn):
    venture_id: SkipJsonSchema[None] = None


class MonitorArguments(VentureArguments, MonitorIn):
    venture_id: SkipJsonSchema[None] = None


class EvidenceArguments(VentureArguments, EvidenceIn):
    venture_id: SkipJsonSchema[None] = None
