from board.models import Session


def record_for(session: Session) -> str:
    """The venture's decisions and outcomes from before the session began, for its prompt."""
    return ""
