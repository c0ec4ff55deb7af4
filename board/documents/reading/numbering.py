"""The numbers of a list, which Word works out as it shows them and does not store."""

import re
from typing import Any

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40}
_ROMAN |= {"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}


def setting(element: Any, path: str) -> str | None:
    """The value of a property. One that is present with no value is switched on."""
    found = None if element is None else element.find(W + path.replace("/", f"/{W}"))
    return None if found is None else str(found.get(f"{W}val", "1"))


def numeral(number: int, style: str) -> str:
    text = f"{number:02}" if style == "decimalZero" else str(number)
    if style.endswith("Letter") and 0 < number < 800:
        text = chr(ord("a") + (number - 1) % 26) * ((number + 25) // 26)
    elif style.endswith("Roman") and 0 < number < 4000:
        text = ""
        for letters, value in _ROMAN.items():
            times, number = divmod(number, value)
            text += letters * times
    return text.upper() if style.startswith("upper") else text


class Numbering:
    def __init__(self, definitions: list[Any]) -> None:
        def by_id(tag: str) -> dict[str, Any]:
            found = (item for xml in definitions for item in xml.iterfind(W + tag))
            return {item.get(f"{W}{tag}Id"): item for item in found}

        self._lists = by_id("num")
        self._schemes = by_id("abstractNum")
        self._styled = {setting(it, "styleLink"): key for key, it in self._schemes.items()}
        self._counts: dict[str, dict[int, int]] = {}
        self._begun: set[tuple[str, int]] = set()

    def next_label(self, list_id: str, depth: int | None, style: str | None) -> str:
        """Such as `2.1` or `(a)`. With no `depth`, the level is the one that names `style`."""
        used = self._lists.get(list_id)
        key = setting(used, "abstractNumId") or ""
        if shared := setting(self._schemes.get(key), "numStyleLink"):
            key = self._styled.get(shared, key)
        if used is None or key not in self._schemes:
            return ""
        defined = [*self._schemes[key].iter(f"{W}lvl"), *used.iter(f"{W}lvl")]
        levels = {int(level.get(f"{W}ilvl", 0)): level for level in defined}
        if depth is None:
            named = (at for at, level in levels.items() if setting(level, "pStyle") == style)
            depth = next(named, 0) if style else 0

        def start(at: int) -> int:
            return int(setting(levels.get(at), "start") or 0)

        # Lists of one scheme count on from each other, unless one says where it starts.
        counts = {at: count for at, count in self._counts.get(key, {}).items() if at <= depth}
        counts = {at: start(at) for at in levels if at < depth} | counts
        counts[depth] = counts.get(depth, start(depth) - 1) + 1
        restart = setting(used.find(f"{W}lvlOverride[@{W}ilvl='{depth}']"), "startOverride")
        if restart and (list_id, depth) not in self._begun:
            counts[depth] = int(restart)
        self._begun.add((list_id, depth))
        self._counts[key] = counts
        level = levels.get(depth)
        if setting(level, "numFmt") == "bullet":
            return "•"

        def shown(field: re.Match[str]) -> str:
            at = int(field[1]) - 1
            kind = "" if setting(level, "isLgl") else setting(levels.get(at), "numFmt") or ""
            return "" if kind == "none" else numeral(counts.get(at, start(at)), kind)

        return re.sub(r"%([1-9])", shown, (setting(level, "lvlText") or "")[:100])
