import pytest


@pytest.fixture
def data(settings, tmp_path, transactional_db):
    """A data folder for this process alone."""
    settings.DATA_DIR = tmp_path / "data"
    settings.DATA_DIR.mkdir()
    settings.MEDIA_ROOT = settings.DATA_DIR / "uploads"
    return settings.DATA_DIR
