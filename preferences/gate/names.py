"""Names of vendors, technologies and figures, as people type them."""

import re
from functools import lru_cache

_LEGAL_FORM = re.compile(
    r"(?i:inc|incorporated|llc|llp|ltd|corp|gmbh|plc|pbc|pty ltd|l\.l\.c|s\.a|l\.p|b\.v|n\.v)\.?"
    r"|Co\.|Limited"
)
_CLAUSES = re.compile(r"[;\r\n]")
_ITEMS = re.compile(r",|(?<![^\s,])and(?![^\s,])")
_NEGATED = re.compile(r"(?:no|not|never) (.+)")


def fold(name: str) -> str:
    """The form in which two names are compared."""
    return " ".join(name.casefold().split())


def snake_case(name: str) -> str:
    """The form in which a typed name, such as "Team size", is stored."""
    return "_".join(name.casefold().split())


def is_legal_form(text: str) -> bool:
    """Whether this is only the end of a company's name, such as "Inc."."""
    return _LEGAL_FORM.fullmatch(text) is not None


def split_names(text: str) -> list[str]:
    """A typed list. The comma in "Stripe, Inc." separates nothing, and "none" is no names."""
    if fold(text) == "none":
        return []
    names: list[str] = []
    for clause in re.split(r"[;\n]", text):
        parts = (part.strip() for part in clause.split(","))
        for place, part in enumerate(filter(None, parts)):
            names.append(f"{names.pop()}, {part}" if place and is_legal_form(part) else part)
    return names


@lru_cache(maxsize=256)
def read_directive(directive: str) -> tuple[frozenset[str], frozenset[str]]:
    """The folded names that a stack directive allows and rules out. Prose is never guessed at."""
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
