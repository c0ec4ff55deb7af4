from datetime import timedelta
from uuid import uuid4
from zoneinfo import ZoneInfo

from preferences.base.queries import RepeatedQuery
from preferences.models import Venture


def test_one_statement_serves_every_id_and_moment(chairman, venture):
    built = []

    @RepeatedQuery
    def begun(chairman_id, before, name):
        built.append(name)
        return Venture.objects.filter(name=name, created_at__lt=before, chairman=chairman_id)

    later = venture.created_at + timedelta(microseconds=1)
    assert begun.objects(chairman.pk, later, venture.name) == [venture]
    assert begun.objects(uuid4(), later, venture.name) == []
    assert begun.objects(chairman.pk, venture.created_at, venture.name) == []
    assert (
        begun.first(chairman.pk, later.astimezone(ZoneInfo("Asia/Tokyo")), venture.name) == venture
    )
    assert begun.first(chairman.pk, later, "Mill") is None
    assert built == [venture.name, "Mill"]
