"""Who can sit on a board. The roster's voices are in `templates/prompts/members.toml`."""

import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from django.conf import settings

from board.llm.interface import FACILITATOR, Cast, Persona, fold

TAYLOR = "taylor"
DEFAULT_SEATS = (FACILITATOR, "victoria", "casey", "elaine", "omar")


@dataclass(frozen=True)
class Member(Persona):
    #: What a board's seats hold: the key for the roster, a UUID for a member that a user wrote.
    id: str
    colour: str
    aliases: tuple[str, ...] = ()
    opt_in: bool = False

    @property
    def names(self) -> tuple[str, ...]:
        return (self.key, self.name, self.role, *self.aliases)


@cache
def roster() -> Mapping[str, Member]:
    source = settings.ASSETS_DIR / "templates" / "prompts" / "members.toml"
    return {
        key: _member(key, written)
        for key, written in tomllib.loads(source.read_text("utf-8")).items()
    }


def _member(key: str, written: dict[str, Any]) -> Member:
    written |= {name: tuple(value) for name, value in written.items() if isinstance(value, list)}
    return Member(id=key, key=key, **written)


def cast_of(seated: Iterable[Member], unseated: Iterable[Member]) -> Cast:
    """Where two members share a name, a key outranks an alias and the seated outrank the rest."""
    seated = tuple(seated)
    everyone = (*unseated, *seated)
    known = {fold(name): member.key for member in everyone for name in member.names}
    known |= {fold(member.key): member.key for member in everyone}
    known.pop("", None)
    return Cast(tuple(member.key for member in seated), known)
