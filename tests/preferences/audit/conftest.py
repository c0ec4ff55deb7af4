from tests.preferences.ledger.conftest import export, record

__all__ = ["export", "record"]
