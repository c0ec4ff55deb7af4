"""The JSON that the API and the `coordinator` command take.

The fields hold `Any`, since the pure readers do the checking and so an error reads the same at
every door. The schemas here tell an agent what those readers accept.
"""

from collections.abc import Iterable
from typing import Any
from uuid import UUID

from pydantic import Field

from coordinator.learning.answers import ACTIONS, MODIFICATIONS
from coordinator.scoring.fit import Method
from coordinator.scoring.recommendations import FIELDS, FLAGS, HIGHEST
from coordinator.scoring.traits import ASPECTS, CONFIRMATION_KINDS, LEVELS, Category
from coordinator.scoring.weights import ALIASES
from preferences.base.schemas import Body

JsonSchema = dict[str, Any]


def _one_of(values: Iterable[str]) -> JsonSchema:
    return {"type": "string", "enum": [str(value) for value in values]}


def _up_to(highest: float) -> JsonSchema:
    return {"type": "number", "minimum": 0, "maximum": highest}


def _list_of(items: JsonSchema) -> JsonSchema:
    return {"type": "array", "items": items}


def _object(properties: dict[str, JsonSchema], required: str = "") -> JsonSchema:
    schema = {"type": "object", "properties": properties}
    return schema | {"required": [required]} if required else schema


def _field(schema: JsonSchema, description: str, *, required: bool = False) -> Any:
    return Field(... if required else None, description=description, json_schema_extra=schema)


_TEXT, _FLAG = {"type": "string"}, {"type": "boolean"}
_ID = {"anyOf": [_TEXT, {"type": "integer"}]}
_AMOUNT = {"type": "number", "minimum": 0}
_SPLIT = _object(dict.fromkeys((*ASPECTS, *ALIASES), _AMOUNT))
_RATINGS = {"type": "object", "additionalProperties": _up_to(1)}
_SCORED = (
    {name: _one_of(LEVELS[key]) for name, key in FIELDS.items() if key in LEVELS}
    | dict.fromkeys(FLAGS, _FLAG)
    | {name: _up_to(highest) for name, highest in HIGHEST.items()}
    | {"quality_focus": _SPLIT}
)
_RECOMMENDATION = _object({"id": _ID, "pattern": _TEXT, **_SCORED})
_STYLE = _object({n: _SCORED[n] for n, key in FIELDS.items() if key.category == Category.STYLE})
_TASK = {
    "task": _TEXT,
    "aspect": _one_of((*ASPECTS, *ALIASES)),
    "minutes": _AMOUNT,
    "auto_fix_confidence": _up_to(1),
    **dict.fromkeys(("auto_fix", *CONFIRMATION_KINDS), _FLAG),
}
_PLAN = _object({"execution_priorities": _list_of(_object(_TASK, "task"))}, "execution_priorities")
_ON_RECOMMENDATIONS = "A field that is left out is not assessed."
_ON_METHOD = "The default is overlap."
_ON_PLAN = "The tasks that are planned."
_ON_OPTIONS = "Two or more, each a map from criterion to a rating. Higher is better."


class Scoped(Body):
    venture_id: UUID | None = None


class ScoreIn(Scoped):
    recommendations: Any = _field(_list_of(_RECOMMENDATION), _ON_RECOMMENDATIONS, required=True)
    method: Any = _field(_one_of(Method), _ON_METHOD)


class FitIn(Scoped):
    options: Any = _field(
        _list_of(_object({"id": _ID, "impact": _RATINGS}, "impact")),
        "An impact rates the option on each business criterion. Higher is better.",
        required=True,
    )


class ReviewIn(Scoped):
    plan: Any = _field(_PLAN, _ON_PLAN, required=True)


class MonitorIn(Scoped):
    code_style_analysis: Any = _field(_STYLE, "The style of the code written so far.")
    time_spent: Any = _field(_SPLIT, "Minutes by aspect.")


class AdviseIn(Scoped):
    recommendations: Any = _field(_list_of(_RECOMMENDATION), _ON_RECOMMENDATIONS)
    method: Any = _field(_one_of(Method), _ON_METHOD)
    plan: Any = _field(_PLAN, _ON_PLAN)
    execution: Any = _field(
        _object({"code_style_analysis": _STYLE, "time_spent": _SPLIT}), "The work so far."
    )


class EvidenceIn(Scoped):
    task_id: Any = _field(_ID, "The same one twice counts once.", required=True)
    user_action: Any = _field(_one_of(ACTIONS), "What the user did.", required=True)
    title: str = Field("", max_length=200, description="Shown in the list of evidence.")
    recommendation: Any = _field(_RECOMMENDATION, "What the user was shown.")
    modifications: Any = _field(_list_of(_one_of(MODIFICATIONS)), "How they changed it.")
    corrected: Any = _field(_object(_SCORED), "The fields as they wanted them.")
    reason: Any = _field(_TEXT, "Why it was rejected.")
    approach: Any = _field(_TEXT, "What was tried.")
    pattern: Any = _field(_TEXT, "A short name for the way it was done.")
    options: Any = _field(_list_of(_RATINGS), _ON_OPTIONS)
    chosen: Any = _field({"type": "integer", "minimum": 0}, "The index of the option picked.")


class PredictIn(Scoped):
    options: Any = _field(_list_of(_RATINGS), _ON_OPTIONS, required=True)
