from tests.board.home.conftest import decide, limit, propose, settle

__all__ = ["decide", "limit", "propose", "settle"]
