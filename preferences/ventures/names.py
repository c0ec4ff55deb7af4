"""Finding a venture by what a person or a program calls it."""

import unicodedata

from preferences.accounts import access
from preferences.base.text import clean_line
from preferences.errors import Missing
from preferences.models import User, Venture


def ventures_called(user: User, name: str) -> list[Venture]:
    """Those that the name or id may mean: one or more, or it raises Missing.

    Part of a name is never enough. Case counts only between one chairman's own ventures.
    """
    reachable = access.ventures_of(user) | access.ventures_on_record(user)
    ventures = list(reachable.select_related("chairman__user"))
    name = clean_line(name)
    found = [one for one in ventures if _folded(name) in (_folded(one.name), str(one.pk))]
    if not found:
        known = ", ".join(venture.name for venture in ventures) or "none yet"
        raise Missing(f"There is no venture called {name}. Yours are: {known}.")
    exact = {venture.chairman_id for venture in found if venture.name == name}
    return [one for one in found if one.name == name or one.chairman_id not in exact]


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
