"""The chairman's terms that a session is held under."""

from board.models import Session
from coordinator.profile import Manner, manner
from preferences import store
from preferences.limits import LimitInForce, limits_in_force
from preferences.models import Chairman

DIRECT_AFTER = "board.direct_after_exchanges"


def chairman_for(session: Session) -> Chairman | None:
    """The venture's chairman, else the user if they are one. A teammate alone has none."""
    if session.venture:
        return session.venture.chairman
    return session.owner.chairman if session.owner.is_chairman else None


def limits_for(session: Session) -> list[LimitInForce]:
    chairman = chairman_for(session)
    return limits_in_force(chairman=chairman, venture=session.venture) if chairman else []


def manner_for(session: Session) -> Manner | None:
    """A chairman's own. A teammate is not spoken to in the manner of the venture's chairman."""
    chairman = chairman_for(session)
    if chairman is None or chairman.user_id != session.owner_id:
        return None
    return manner(chairman=chairman, venture=session.venture)


def direct_after(session: Session) -> int:
    """How many exchanges Mary keeps the floor for, before members can be asked directly."""
    if chairman := chairman_for(session):
        found = store.get_preference(chairman=chairman, venture=session.venture, key=DIRECT_AFTER)
        return int(found.value) if found else 0
    return 0
