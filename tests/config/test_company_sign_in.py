"""Company sign-in, against a real OpenID provider on loopback."""

import base64
import hashlib
import socket
from urllib.parse import parse_qsl, urlsplit

import oidc_provider_mock
import pytest
import requests
from allauth.mfa.totp.internal.auth import TOTP
from allauth.socialaccount.models import SocialAccount
from django.core.exceptions import ImproperlyConfigured
from django.test import Client
from playwright.sync_api import expect

from config import environment
from config.operations.doctor import examine
from preferences.accounts import links
from preferences.accounts import services as accounts
from preferences.accounts.company import returning
from preferences.accounts.company import services as company
from preferences.errors import Conflict
from preferences.models import Actor, Invitation, Role, User
from tests.config.test_sign_in import KEY, PASSWORD, code_for, is_in
from tests.support.browser import assert_accessible
from tests.support.people import signed_in
from tests.support.server import Server, run, shared_database

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:authlib")

PEOPLE = [
    oidc_provider_mock.User(sub=subject, claims={"email_verified": True, **claims})
    for subject, claims in {
        "1": {"email": "ada@firm.example"},
        "2": {"email": "tess@firm.example", "name": "Tess <b>"},
        "same address": {"email": "ada@example.com", "preferred_username": "ada"},
    }.items()
]


@pytest.fixture(scope="module")
def issuer():
    options = {"user_claims": PEOPLE, "require_client_registration": True}
    with oidc_provider_mock.run_server_in_thread(**options) as server:
        yield f"http://localhost:{server.server_port}"


def registered(issuer, host):
    """The settings of a client that the provider holds to its secret and its redirect address."""
    allowed = {"redirect_uris": [f"{host}/accounts/company/callback/"]}
    client = requests.post(f"{issuer}/oauth2/clients", json=allowed, timeout=9).json()
    return {
        "BOARDROOM_OIDC_ISSUER": issuer,
        "BOARDROOM_OIDC_CLIENT_ID": client["client_id"],
        "BOARDROOM_OIDC_CLIENT_SECRET": client["client_secret"],
    }


@pytest.fixture
def ada(chairman, issuer, settings, request):
    if "browse" not in request.fixturenames:
        settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    for name, value in registered(issuer, "http://testserver").items():
        setattr(settings, name, value)
    chairman.user.email = "ada@example.com"
    accounts.set_sign_in(user=chairman.user, name="ada", password=PASSWORD)
    return chairman.user


@pytest.fixture
def linked(ada, issuer):
    company.link(identity=company.Identity(issuer, "1", "", ""), by=Actor(ada))
    return ada


@pytest.fixture
def invitation(ada, venture):
    return urlsplit(links.invite(by=Actor(ada), role=Role.TEAMMATE, venture=venture)).path


def way_back(leaving, **answer):
    """The address that the provider sends the browser back to."""
    address = leaving["Refresh"].removeprefix("0; url=")
    return requests.post(address, answer, allow_redirects=False, timeout=9).headers["Location"]


def sign_in(client, subject, **form):
    leaving = client.post("/accounts/company/sign-in/", form)
    return client.get(way_back(leaving, sub=subject), follow=True)


def link(client, subject):
    client.post("/accounts/reauthenticate/", {"password": PASSWORD})
    leaving = client.post("/accounts/company/", {"link": ""})
    return client.get(way_back(leaving, sub=subject), follow=True)


def test_inviting_linking_and_signing_in_with_a_browser(
    transactional_db, browse, issuer, ada, invitation
):
    def press(name, role="button"):
        page.get_by_role(role, name=name, exact=True).click()

    def sign_out():
        page.goto(f"{server.url}/account/")
        press("Sign out")

    server = Server(shared_database())
    with socket.create_server(("127.0.0.1", 0)) as probe:
        server.port = probe.getsockname()[1]
    server.env |= registered(issuer, f"http://127.0.0.1:{server.port}")
    with server:
        page = browse(server.url + invitation)
        # The provider's own page names a stylesheet on the internet.
        page.route("https://**", lambda route: route.abort())
        assert_accessible(page)
        press("Accept with your company sign-in")
        press("2")
        expect(page.get_by_label("Your name")).to_have_value("Tess <b>")
        assert_accessible(page)
        press("Accept the invitation")
        sign_out()

        page.goto(f"{server.url}/account/")
        press("Use your company sign-in")
        press("1")
        expect(page.get_by_text("No account is linked to ada@firm.example")).to_be_visible()
        assert_accessible(page)
        page.fill("#login", "ada")
        page.fill("#password", PASSWORD)
        press("Sign in")
        press("Link it", "link")
        page.fill("#password", PASSWORD)
        press("Confirm")
        press("Link it")
        press("1")
        expect(page.get_by_text("Linked to ada@firm.example")).to_be_visible()
        sign_out()

        page.goto(f"{server.url}/account/")
        press("Use your company sign-in")
        expect(page.get_by_role("heading", name="Authorize Client")).to_be_visible()
        page.go_back()
        press("Use your company sign-in")
        press("1")
        expect(page.get_by_role("heading", name="ada", exact=True)).to_be_visible()
    assert "Traceback" not in server.output


@pytest.mark.parametrize("subject", ["a stranger", "same address"])
def test_a_valid_identity_that_nobody_linked_gets_no_account(linked, client, subject):
    page = sign_in(client, subject)

    assert "No account is linked" in page.text
    assert not is_in(client)
    assert User.objects.get().check_password(PASSWORD)
    assert SocialAccount.objects.get().uid == "1"


def test_the_same_subject_of_another_issuer_is_a_stranger(linked, client, issuer, settings):
    settings.BOARDROOM_OIDC_ISSUER = issuer.replace("localhost", "127.0.0.1")
    assert "No account is linked" in sign_in(client, "1").text

    settings.BOARDROOM_OIDC_ISSUER = issuer
    assert sign_in(client, "1", next="/account/").redirect_chain == [("/account/", 302)]


def test_the_second_step_is_still_asked_for(linked, client):
    TOTP.activate(linked, KEY)

    assert "One more step" in sign_in(client, "1").text
    assert client.get("/").status_code == 302
    client.post("/accounts/2fa/authenticate/", {"code": code_for(KEY)})
    assert is_in(client)


def test_a_deactivated_account_stays_out(linked, client):
    User.objects.update(is_active=False)

    assert "deactivated" in sign_in(client, "1").text
    assert not is_in(client)


def test_the_code_is_bound_by_pkce_and_works_once_in_the_browser_that_asked(
    linked, client, monkeypatch
):
    leaving = client.post("/accounts/company/sign-in/", {"next": "//elsewhere.example/"})
    back = way_back(leaving, sub="1")
    bodies, send = [], requests.Session.send

    def noting(session, request, **options):
        bodies.append(request.body or "")
        return send(session, request, **options)

    monkeypatch.setattr(requests.Session, "send", noting)

    assert "Start again" in Client().get(back, follow=True).text
    assert client.get(back).url == "/"
    assert "Start again" in client.get(back, follow=True).text
    verifier = dict(parse_qsl("&".join(bodies)))["code_verifier"]
    challenge = base64.urlsafe_b64encode(hashlib.sha256(verifier.encode()).digest())
    asked = dict(parse_qsl(urlsplit(leaving["Refresh"]).query))
    assert asked["code_challenge"] == challenge.decode().rstrip("=")


def test_linking_takes_the_password_and_unlinking_shuts_the_way(ada):
    browser = signed_in(ada)
    assert browser.post("/accounts/company/", {"link": ""}).url.startswith("/accounts/reauth")

    assert "Linked to ada@firm.example" in link(browser, "1").text
    assert "Unlink that first" in link(browser, "2").text
    assert signed_in(ada).post("/accounts/company/", {"unlink": ""}).url.startswith("/accounts/re")
    assert "No account is linked" not in sign_in(Client(), "1").text

    assert "Not linked" in browser.post("/accounts/company/", {"unlink": ""}, follow=True).text
    assert "No account is linked" in sign_in(Client(), "1").text


def test_an_identity_is_never_taken_from_another_account(linked, stranger):
    accounts.set_sign_in(user=stranger.user, name="sam", password=PASSWORD)

    assert "linked to another account" in link(signed_in(stranger.user), "1").text
    assert SocialAccount.objects.get().user == linked


def test_an_invitation_makes_one_account_with_no_password(invitation, venture, client):
    late = Client()
    naming = sign_in(client, "2", next=invitation).request["PATH_INFO"]
    sign_in(late, "a stranger", next=invitation)
    assert Client().post(naming, {"name": "nobody"}).url == invitation
    assert "is taken" in client.post(naming, {"name": "ADA"}).text

    client.post(naming, {"name": "tess"})

    tess = venture.teammates.get()
    assert (tess.username, tess.has_usable_password(), tess.email) == ("tess", False, "")
    assert "Your only way in" in client.get("/account/").text
    assert late.post(naming, {"name": "late"}).status_code == 404
    assert sign_in(Client(), "2").wsgi_request.user == tess
    with pytest.raises(Conflict, match="password first"):
        company.unlink(by=Actor(tess))


def test_a_name_page_that_was_left_open_asks_the_provider_again(invitation, client):
    naming = sign_in(client, "2", next=invitation).request["PATH_INFO"]
    session = client.session
    session[returning.INVITED]["at"] -= 601
    session.save()

    assert client.post(naming, {"name": "tess"}).url == invitation
    assert Invitation.objects.get().used_at is None


def test_a_linked_person_takes_an_invitation_into_their_own_account(linked, invitation, client):
    assert "You are signed in as ada" in sign_in(client, "1", next=invitation).text


def test_each_failure_names_its_cause(linked, client, issuer, settings):
    denied = way_back(client.post("/accounts/company/sign-in/"), action="deny")
    assert "cancelled or refused" in client.get(denied, follow=True).text
    assert "did not confirm" in sign_in(client, "x" * 192).text

    settings.BOARDROOM_OIDC_CLIENT_SECRET = "wrong"
    assert "its secret" in sign_in(client, "1").text

    for wrong, cause in ((f"{issuer}/staff", "does not answer"), (issuer.upper(), "calls itself")):
        settings.BOARDROOM_OIDC_ISSUER = wrong
        assert cause in client.post("/accounts/company/sign-in/", follow=True).text
        (found,) = (each for each in examine(ask_model=False) if each.check == "sign-in")
        assert (found.status, cause in found.detail) == ("failed", True)
    assert not is_in(client)


def test_without_the_settings_there_is_no_button(ada, client, settings):
    assert "company sign-in" in client.get("/accounts/login/").text
    settings.BOARDROOM_OIDC_ISSUER = ""

    assert "company sign-in" not in client.get("/accounts/login/").text
    assert "Company sign-in" not in signed_in(ada).get("/account/").text


@pytest.mark.parametrize(
    ("address", "secret", "cause"),
    [
        ("http://id.example.com", "s", "must start with https"),
        ("http://localhost.example.com", "s", "must start with https"),
        ("https://id.example.com/.well-known/openid-configuration", "s", "issuer alone"),
        ("https://id.example.com", "", "BOARDROOM_OIDC_CLIENT_SECRET must be set"),
        ("", "s", "BOARDROOM_OIDC_ISSUER must be set"),
    ],
)
def test_bad_settings_are_named(monkeypatch, address, secret, cause):
    for name, value in {"ISSUER": address, "CLIENT_ID": "a", "CLIENT_SECRET": secret}.items():
        monkeypatch.setenv(f"BOARDROOM_OIDC_{name}", value)

    with pytest.raises(ImproperlyConfigured, match=cause):
        environment.oidc()


@pytest.mark.slow
def test_a_link_comes_back_from_a_backup(transactional_db, linked, client, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    settings.MEDIA_ROOT = tmp_path / "uploads"
    run("backup", tmp_path / "backup.zip")
    company.unlink(by=Actor(linked))

    run("restore", tmp_path / "backup.zip", "--overwrite")

    assert sign_in(client, "1").wsgi_request.user == linked
