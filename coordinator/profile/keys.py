"""The profile's keys, as the preference store and the admin know them."""

from collections.abc import Callable
from typing import Any

from coordinator.scoring.traits import (
    ASPECTS,
    CONFIRMATION_KINDS,
    DEFAULTS,
    LEVELS,
    NOT_A_WEIGHT,
    Category,
    Key,
)
from preferences.keys import Checkbox, Choice, Control, KnownKey, MultipleChoice, Number, Weights

TITLES = {
    Category.DECISION: "Business criteria",
    Category.COMMUNICATION: "Communication",
    Category.QUALITY: "Quality priorities",
    Category.STYLE: "Coding style",
    Category.WORKFLOW: "Workflow",
}


def _sums_to_one(weights: dict[str, float]) -> str | None:
    total = round(sum(weights.values()), 9)
    return None if 0.95 <= total <= 1.05 else f"must sum to 1, within 0.05, and not to {total:g}"


def _plain_names(weights: dict[str, float]) -> str | None:
    if NOT_A_WEIGHT in weights:
        return f"cannot have a criterion called {NOT_A_WEIGHT}, which is never a weight"
    if len(weights) > 128:
        return "may have at most 128 criteria"
    plain = all(len(name) <= 100 and name == name.strip() for name in weights)
    return None if plain else "needs names of at most 100 characters, with no space at either end"


def _key(
    key: Key,
    label: str,
    help_text: str,
    control: Control | None = None,
    validator: Callable[[Any], str | None] | None = None,
) -> KnownKey:
    control = control or Choice(LEVELS[key])
    group = TITLES[key.category]
    return KnownKey(key.value, label, control, help_text, DEFAULTS[key], validator, group)


KEYS = (
    _key(
        Key.CRITERIA,
        "Business criteria",
        "What you weigh when you pick between options. The board never sees these weights.",
        Weights(),
        _plain_names,
    ),
    _key(Key.DETAIL, "Detail", "How much the board and your agents should say."),
    _key(Key.DEPTH, "Technical depth", "How technical they may get."),
    _key(Key.EXPLANATION, "Explanations", "When they should give their reasoning."),
    _key(
        Key.PRIORITIES,
        "Quality priorities",
        "How effort on code should be split. The weights add up to 100%.",
        Weights(ASPECTS),
        _sums_to_one,
    ),
    _key(Key.VERBOSITY, "Verbosity", "How compact code should be."),
    _key(Key.COMMENTS, "Comments", "How much code should be commented."),
    _key(Key.DOCUMENTATION, "Documentation", "How much should be documented."),
    _key(
        Key.AUTO_FIX,
        "Auto-fix threshold",
        "How sure an agent must be, from 0 to 1, to fix something without asking. "
        "0.85 is aggressive, 0.90 balanced and 0.95 conservative.",
        Number(least=0, most=1),
    ),
    _key(
        Key.CONFIRMATIONS,
        "Ask before",
        "The kinds of change that an agent should confirm with you.",
        MultipleChoice(CONFIRMATION_KINDS),
    ),
    _key(Key.PARALLEL, "Work in parallel", "Whether tasks should run side by side.", Checkbox()),
    _key(
        Key.QUALITY_BAR,
        "Quality threshold",
        "The lowest expected quality that you accept, from 0 to 100.",
        Number(least=0, most=100),
    ),
)
