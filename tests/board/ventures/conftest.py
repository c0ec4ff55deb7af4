from tests.board.home.conftest import decide, limit, propose, settle
from tests.preferences.closes.conftest import by, clock, close, studio

__all__ = ["by", "clock", "close", "decide", "limit", "propose", "settle", "studio"]
