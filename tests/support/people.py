"""People in each role, and the API as each of them."""

import pytest
from django.test import Client

from preferences.accounts import services as accounts
from preferences.models import Actor, Role, TokenScope
from preferences.ventures import services as ventures


@pytest.fixture
def chairman(db):
    return accounts.create_account(name="ada", role=Role.CHAIRMAN).chairman


@pytest.fixture
def venture(chairman):
    return ventures.create_venture(
        by=Actor(chairman.user), name="Bakery", description="One busy shop."
    )


@pytest.fixture
def stranger(chairman):
    """A second chairman, who is not the superuser."""
    return accounts.create_account(name="sam", role=Role.CHAIRMAN).chairman


@pytest.fixture
def teammate(venture):
    user = accounts.create_account(name="tess", role=Role.TEAMMATE)
    venture.teammates.add(user)
    return user


@pytest.fixture
def director(venture):
    user = accounts.create_account(name="dora", role=Role.DIRECTOR)
    venture.directors.add(user)
    return user


@pytest.fixture
def auditor(db):
    return accounts.create_account(name="aude", role=Role.AUDITOR)


class ApiClient(Client):
    """Sends JSON under /api/v1: `api(user).post("/ventures", {"name": "Bakery"})`."""

    def generic(self, method, path, *args, **kwargs):
        return super().generic(method, f"/api/v1{path}", *args, **kwargs)

    def post(self, path, data=None, content_type="application/json", **kwargs):
        return super().post(path, data, content_type, **kwargs)

    def put(self, path, data="", content_type="application/json", **kwargs):
        return super().put(path, data, content_type, **kwargs)

    def patch(self, path, data="", content_type="application/json", **kwargs):
        return super().patch(path, data, content_type, **kwargs)


def bearer(user, scope=TokenScope.FULL):
    token = accounts.issue_token(by=Actor(user), name="test", scope=TokenScope(scope))
    return {"Authorization": f"Bearer {token}"}


@pytest.fixture
def api(db):
    return lambda user, scope=TokenScope.FULL: ApiClient(headers=bearer(user, scope))


def signed_in(user):
    client = Client()
    client.force_login(user)
    return client
