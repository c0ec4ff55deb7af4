"""The chairman's terms that a session is held under."""

from dataclasses import dataclass
from functools import lru_cache

from board.members.keys import DIRECT_AFTER
from board.models import Session
from coordinator.profile.reading import Manner, manner
from preferences import store
from preferences.limits import LimitInForce, limits_in_force
from preferences.models import Chairman, Venture


@dataclass(frozen=True)
class Terms:
    limits: tuple[LimitInForce, ...] = ()
    #: A chairman's own. A teammate is not spoken to in the manner of the venture's chairman.
    manner: Manner | None = None
    #: How many exchanges Mary keeps the floor for, before members can be asked directly.
    direct_after: int = 0


def terms_for(session: Session) -> Terms:
    """Those of the venture's chairman, else the user's own. A teammate alone has none."""
    chairman = session.chairman
    if chairman is None:
        return Terms()
    return _read(
        chairman, session.venture, chairman.user_id == session.owner_id, version_of(session)
    )


def version_of(session: Session) -> object:
    """Changes with the preferences, in every process, provided that `session` is freshly read."""
    chairman = session.chairman
    return chairman and (chairman.preferences_version, chairman.notation)


@lru_cache(maxsize=1024)
def _read(chairman: Chairman, venture: Venture | None, is_own: bool, version: object) -> Terms:
    """`version` is only part of the cache key, so that a changed preference is read again."""
    direct_after = store.get_preference(chairman=chairman, venture=venture, key=DIRECT_AFTER)
    return Terms(
        tuple(limits_in_force(chairman=chairman, venture=venture)),
        manner(chairman=chairman, venture=venture) if is_own else None,
        int(direct_after.value) if direct_after else 0,
    )
