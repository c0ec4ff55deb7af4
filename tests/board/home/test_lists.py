"""Home keeps the SQL of its lists, and must still follow the rows, the roles and the day."""

from datetime import timedelta

from django.utils import timezone

from board.home.lists import Lists
from preferences.accounts import access
from preferences.models import User, Venture
from preferences.state.ventures import going_on


def older_than_today(user):
    return Venture.objects.filter(created_at__date__lt=user.chairman.today())


def test_an_empty_list_is_not_built_again_until_it_has_a_row(chairman, venture):
    built = []

    def archived(user):
        built.append(user)
        return Venture.objects.exclude(pk__in=going_on())

    assert Lists(chairman.user).read(archived) == Lists(chairman.user).read(archived) == []
    assert len(built) == 1
    Venture.objects.update(archived_at=timezone.now())
    assert Lists(chairman.user).read(archived) == [venture]


def test_a_list_follows_a_new_role(stranger, venture):
    user = stranger.user
    assert Lists(user).read(access.ventures_on_record) == []
    User.objects.filter(pk=user.pk).update(is_auditor=True)

    assert Lists(User.objects.get(pk=user.pk)).read(access.ventures_on_record) == [venture]


def test_a_list_follows_the_day(chairman, venture, monkeypatch):
    assert Lists(chairman.user).read(older_than_today) == []
    tomorrow = timezone.now() + timedelta(days=1)
    monkeypatch.setattr(timezone, "now", lambda: tomorrow)

    assert Lists(chairman.user).read(older_than_today) == [venture]
