import pytest

from board.documents.pack import add_document
from preferences.models import Actor


@pytest.fixture
def add(chairman, venture):
    """`add(name, text or bytes)` puts a file in the first venture's pack."""

    def add(name, data, venture=venture, by=chairman.user):
        data = data.encode() if isinstance(data, str) else data
        return add_document(venture=venture, name=name, data=data, by=Actor(by))

    return add
