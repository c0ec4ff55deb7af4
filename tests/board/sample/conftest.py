from tests.board.home.conftest import decide, limit, propose, settle
from tests.preferences.closes.conftest import clock

__all__ = ["clock", "decide", "limit", "propose", "settle"]
