"""The known keys. Any app adds its own with `register`, from its `AppConfig.ready`."""

from preferences.keys import builtin
from preferences.keys.controls import (
    Checkbox,
    Choice,
    Control,
    MultipleChoice,
    NameList,
    Number,
    Rule,
    Text,
    Weights,
)
from preferences.keys.registry import (
    KnownKey,
    find,
    key_label,
    known_keys,
    near_miss,
    parse_value,
    register,
    show_value,
)

register(*builtin.KEYS)

__all__ = [
    "Checkbox",
    "Choice",
    "Control",
    "KnownKey",
    "MultipleChoice",
    "NameList",
    "Number",
    "Rule",
    "Text",
    "Weights",
    "find",
    "key_label",
    "known_keys",
    "near_miss",
    "parse_value",
    "register",
    "show_value",
]
