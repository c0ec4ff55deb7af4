"""The known preference keys, and how each one's value is checked, shown and typed.

Any app adds its own with `register`, from its `AppConfig.ready`.
"""

from preferences.gate import type_of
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
    parse_json,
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
)

register(*KEYS)
