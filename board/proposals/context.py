from board.models import Session


def verdicts_for(session: Session) -> str:
    """What the board is told of the gate's verdicts on this session's open proposal."""
    return ""
