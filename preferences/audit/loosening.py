"""Whether one value of a limit lets through something that another stopped."""

from typing import Any

from preferences.gate import LIMITS, ORDERINGS, STACK, fold, read_directive


def is_looser(key: str, old: Any, new: Any) -> bool:
    """None is no limit. A rule with another figure or operator counts as looser."""
    if old is None or (key not in LIMITS and not old.get("enabled", True)):
        return False
    if new is None:
        return True
    if key == STACK:
        was_allowed, was_banned = read_directive(old)
        allowed, banned = read_directive(new)
        return bool(allowed - was_allowed or was_banned - banned)
    if key in LIMITS:
        return _admits_more(LIMITS[key].op, old, new)
    no_longer_kills = old.get("on_breach") == "kill" and new.get("on_breach") != "kill"
    if no_longer_kills or not new.get("enabled", True):
        return True
    if (old["figure"], old["op"]) != (new["figure"], new["op"]):
        return True
    return _admits_more(old["op"], old["limit"], new["limit"])


def _admits_more(op: str, old: Any, new: Any) -> bool:
    if op in ORDERINGS:
        return old != new and ORDERINGS[op](old, new)
    if op == "==":
        return _names([old]) != _names([new])
    return bool(_names(new) - _names(old) if op == "in" else _names(old) - _names(new))


def _names(items: list[Any]) -> set[Any]:
    return {fold(item) if isinstance(item, str) else item for item in items}
