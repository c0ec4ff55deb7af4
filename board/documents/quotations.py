from board.models import Session


def check_quotations(session: Session, speech: str) -> list[dict[str, str]]:
    """What a finished speech quotes, as JSON to store with it."""
    return []
