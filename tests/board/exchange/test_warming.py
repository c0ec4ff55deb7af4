from asgiref.sync import async_to_sync

from board.exchange.warming import read_ahead
from board.llm.local.adapter import LocalModel
from board.sessions.services import open_session
from preferences.models import Actor


def test_a_new_sessions_brief_is_read_ahead(transactional_db, chairman, venture, monkeypatch):
    read = []

    async def warm(model, conversation):
        read.append(conversation)

    monkeypatch.setattr(LocalModel, "warm", warm)
    monkeypatch.setattr("board.llm.local.catalogue.is_tiny", lambda _: False)
    session = open_session(venture_id=venture.pk, by=Actor(chairman.user))

    async_to_sync(read_ahead)(session.pk)

    (talk,) = read
    assert talk.turns == ()
    assert venture.name in talk.setting.venture
    assert "date" in [fact.topic for fact in talk.facts]
