"""The known keys. Any app adds its own with `register`, from its `AppConfig.ready`."""

from preferences.keys.builtin import AUTO_PROCEED, KEYS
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
    words,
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
    type_of,
)

register(*KEYS)

__all__ = [
    "AUTO_PROCEED",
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
    "type_of",
    "words",
]
