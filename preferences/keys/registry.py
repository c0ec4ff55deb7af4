"""Registering keys, and looking them up."""

import difflib
import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from preferences.base.amounts import AmbiguousAmount, AmountError, Notation, Unit, parse_amount
from preferences.gate import RULE_PREFIX, json_ready, limit_label, type_of
from preferences.keys.controls import Control, Number, Rule, parse_json


@dataclass(frozen=True)
class KnownKey:
    """`default` is what the key's reader assumes while it is unset; the store never returns it.

    The control checks the value first. `validator` then returns the rule that it breaks, worded
    to follow the key's name ("must sum to 1"), or None.

    `after_change` is called with the chairman, in the same transaction, once a binding value is
    set or removed. It is for an app whose inferred values depend on that.
    """

    key: str
    label: str
    control: Control
    help: str = ""
    default: Any = None
    validator: Callable[[Any], str | None] | None = None
    group: str = "Other"
    global_only: bool = False
    after_change: Callable[[Any], None] | None = None

    @property
    def unit(self) -> Unit | None:
        return self.control.unit if isinstance(self.control, Number) else None

    def error(self, value: Any) -> str | None:
        return self.control.error(value) or (self.validator(value) if self.validator else None)


_known: dict[str, KnownKey] = {}


def register(*keys: KnownKey) -> None:
    for known in keys:
        if _known.setdefault(known.key, known) != known:
            raise ValueError(f"The key {known.key} is already registered.")


def known_keys() -> list[KnownKey]:
    return list(_known.values())


def find(key: str) -> KnownKey | None:
    if key.startswith(RULE_PREFIX):
        help_text = "A limit of your own, on any figure."
        return KnownKey(key, limit_label(key), Rule(), help_text, group="Limits")
    return _known.get(key)


def key_label(key: str) -> str:
    known = find(key)
    return known.label if known else key


def near_miss(key: str) -> str | None:
    """The known key that an unknown one was probably meant to be."""
    if find(key):
        return None
    category, _, name = key.partition(".")
    if difflib.get_close_matches(f"{category}.", [RULE_PREFIX], cutoff=0.85):
        return RULE_PREFIX + name
    return next(iter(difflib.get_close_matches(key, _known, n=1, cutoff=0.82)), None)


def show_value(key: str, value: Any, notation: Notation) -> str:
    """The value as a person would write it: `15%`, `$5,000`, `AWS, Stripe`."""
    known = find(key)
    # A value stored before its key was known may be of any type.
    if known and known.control.value_type == type_of(value) and not known.control.error(value):
        return known.control.show(value, notation)
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def parse_value(key: str, text: str, notation: Notation) -> Any:
    """Read a typed value by its key's control, or raise ValueError with a sentence.

    For an unknown key it is JSON if it can be, then an amount, and otherwise text.
    """
    if known := find(key):
        return known.control.parse(text, notation)
    try:
        return json_ready(parse_amount(text, notation))
    except AmbiguousAmount:
        raise
    except AmountError:
        try:
            return parse_json(text)
        except ValueError:
            return text
