"""Names of vendors, technologies and figures, as people type them."""

import re

_LEGAL_FORM = re.compile(
    r"(?i:inc|incorporated|llc|llp|ltd|corp|gmbh|plc|pbc|pty ltd|l\.l\.c|s\.a|l\.p|b\.v|n\.v)\.?"
    r"|Co\.|Limited"
)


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
