"""A date is the one on the person's own calendar."""

from datetime import UTC, datetime

from board.documents.pack import add_document
from board.models import Session
from board.models.documents import Document
from board.sessions.services import open_session
from coordinator.models import Evidence
from preferences.accounts import chairmen
from preferences.models import Actor, ApiToken
from tests.coordinator.examples import approval
from tests.support.people import signed_in
from tests.support.triggers import lifted

LATE = datetime(2026, 3, 31, 23, tzinfo=UTC)


def test_tokens_documents_evidence_and_exports_are_dated_in_the_chairmans_zone(
    chairman, venture, teammate, api
):
    by = Actor(chairman.user)
    chairmen.update_chairman(time_zone="Asia/Tokyo", by=by)
    document = add_document(venture=venture, name="plan.txt", data=b"Bread", by=by)
    session = open_session(venture_id=venture.pk, by=by)
    api(chairman.user).post(
        "/coordinator/evidence", approval(verbosity="concise") | {"task_id": "a"}
    )
    with lifted():
        for model in (ApiToken, Document, Evidence, Session):
            assert model.objects.update(created_at=LATE) == 1
    shared = (document.get_absolute_url(), f"/ventures/{venture.pk}/pack/")

    for path in ("/account/", "/profile/evidence/", *shared):
        assert "1 Apr 2026" in signed_in(chairman.user).get(path).text, path
    for path in shared:
        assert "1 Apr 2026" in signed_in(teammate).get(path).text, path
    assert "2026-04-01" in signed_in(chairman.user).get(f"/sessions/{session.pk}/export.md").text
