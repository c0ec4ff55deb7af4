"""The stack directive: lists are checked by code, and prose is never guessed at."""

import re
from functools import lru_cache

from preferences.gate.names import fold

_CLAUSES = re.compile(r"[;\r\n]")
_ITEMS = re.compile(r",|(?<![^\s,])and(?![^\s,])")
_NEGATED = re.compile(r"(?:no|not|never) (.+)")


@lru_cache(maxsize=256)
def read_directive(directive: str) -> tuple[frozenset[str], frozenset[str]]:
    """The folded names that the directive allows, and those that it rules out."""
    allowed = set()
    banned = set()
    for clause in _CLAUSES.split(directive.casefold()):
        after_negation = False
        for part in _ITEMS.split(clause):
            item = fold(part).removesuffix(".")
            if negated := _NEGATED.fullmatch(item):
                banned.add(negated[1])
                after_negation = True
            elif not after_negation:  # "no PHP, Perl" may or may not rule Perl out.
                allowed.add(item)
    return frozenset(allowed - banned), frozenset(banned)
