"""Names of vendors, technologies and figures, as people type them."""

import re
from collections.abc import Iterable
from functools import lru_cache

_LEGAL_FORM = re.compile(
    r"(?i:inc|incorporated|llc|llp|ltd|corp|gmbh|plc|pbc|pty ltd|l\.l\.c|s\.a|l\.p|b\.v|n\.v)\.?"
    r"|Co\.|Limited"
)
_LIST_ITEM = re.compile(
    r"""
    [ \t]*
    (?: ["“] (?P<quoted> [^"“”\r\n]+ ) ["”] [ \t]*
      | (?<! \d, ) (?P<amount>  # The whole of a run of digits and commas, or none of it.
          [^\w\s,;]{0,2}
          (?: \d{1,3} (?: ,\d{3} ){1,6} (?: \.\d+ )? | \d [\d.]{0,24} ,\d+ ) (?! ,\d )
          [ ]? [kKmM]? [ ]? [^\w\s,;]?
        ) [ \t]*
      | (?P<bare> [^,;，；、\r\n]* )
    )
    (?P<separator> [,;，；、\r\n] | \Z )
    """,
    re.VERBOSE,
)
_LEADING_CONJUNCTION = re.compile(r"^(?:and|or) +")
_CONJUNCTION = re.compile(r" (?:and|or|&|/) ")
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
    """The one reading of a typed list. Commas, semicolons and line breaks part its items.

    A comma parts nothing in "Stripe, Inc.", in "1,000" or between quotes, and "none" is no names.
    """
    if fold(text) == "none":
        return []
    names: list[str] = []
    after_comma = False
    for match in _LIST_ITEM.finditer(text):
        name = (match["quoted"] or match["amount"] or match["bare"]).strip()
        if after_comma and match["bare"] and is_legal_form(name):
            names[-1] += f", {name}"
        elif name:
            names.append(_LEADING_CONJUNCTION.sub("", name) if names and match["bare"] else name)
        after_comma = bool(name) and match["separator"] == ","
    return names


def join_names(names: Iterable[str], separator: str = ", ") -> str:
    """A list as it was understood. A name is quoted where it could be taken for several."""
    return separator.join(f"“{name}”" if _needs_quotes(name) else name for name in names)


def _needs_quotes(name: str) -> bool:
    return split_names(f"{name}, {name}") != [name, name] or fold(name) == "none"


@lru_cache(maxsize=1024)
def names_within(text: str) -> tuple[str, ...]:
    """Each name that a text could stand for. "Iran and Cuba" may be one or two, so it gives three.

    A ban is held against all of them, so that a doubt stops an option and never passes it.
    """
    names = []
    for name in split_names(text) or [text]:
        names += [name, *_CONJUNCTION.split(" ".join(name.split()))]
    return tuple(dict.fromkeys(names))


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
