import pytest

from board.documents.pack import add_document


@pytest.fixture
def add(chairman, venture):
    """`add(name, text or bytes)` puts a file in the first venture's pack."""

    def add(name, data, **rest):
        data = data.encode() if isinstance(data, str) else data
        return add_document(
            name=name, data=data, **{"venture": venture, "by": chairman.user} | rest
        )

    return add
