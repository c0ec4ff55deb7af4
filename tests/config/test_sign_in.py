"""What guards a sign-in: the throttle, the second step, and resetting a password."""

import re
import time

import pytest
import requests
from allauth.mfa.totp.internal.auth import TOTP, format_hotp_value, hotp_value
from django.core import mail
from django.core.cache import cache, caches
from django.core.mail.backends.locmem import EmailBackend
from django.db import connection
from django.test import Client
from playwright.sync_api import expect

from preferences.accounts import services as accounts
from preferences.accounts.links import absolute_url
from preferences.models import User
from tests.support.browser import assert_accessible

PASSWORD, NEW_PASSWORD = "a long walk home", "the other way round"
KEY = "JBSWY3DPEHPK3PXPJBSWY3DPEHPK3PXP"


@pytest.fixture
def ada(chairman, settings, request):
    if "server" not in request.fixturenames:
        settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    chairman.user.email = "ada@example.com"
    accounts.set_sign_in(user=chairman.user, name="ada", password=PASSWORD)
    return chairman.user


@pytest.fixture
def with_mail(settings):
    settings.MAIL_ENABLED = True


def sign_in(password=PASSWORD, name="ada", client=None, **headers):
    form = {"login": name, "password": password}
    return (client or Client()).post("/accounts/login/", form, headers=headers)


def is_throttled(reply):
    return reply.status_code == 429 and "Too many wrong tries" in reply.text


def is_in(client):
    return client.get("/account/").status_code == 200


def code_for(key):
    return format_hotp_value(hotp_value(key, int(time.time()) // 30))


def mailed_path():
    return re.search(rf"{re.escape(absolute_url(''))}(/\S+)", mail.outbox[-1].body)[1]


def test_five_wrong_tries_shut_a_name_for_five_minutes_however_it_is_spelt(ada):
    for port, name in enumerate(["ada", "ADA", "Ada", " ada", "adA"], 1):
        assert "do not match" in sign_in("wrong", name, host=f"localhost:{port}").text
    caches["local"].clear()  # As a restart does.

    assert is_throttled(sign_in())
    with connection.cursor() as cursor:
        cursor.execute("UPDATE boardroom_cache SET expires = '2000-01-01 00:00:00'")
    assert sign_in().status_code == 302


def test_a_flood_of_other_keys_lifts_no_throttle(ada):
    for _ in range(5):
        sign_in("wrong")
    keys = [f"allauth:flood:{number}" for number in range(400)]

    cache.set_many(dict.fromkeys(keys, 1))

    assert len(cache.get_many(keys)) == len(keys)
    assert is_throttled(sign_in())


def test_tries_at_one_process_count_at_another(server, ada):
    for _ in range(5):
        sign_in("wrong")

    with requests.Session() as web:
        url = f"{server.url}/accounts/login/"
        token = web.get(url, timeout=9).cookies["csrftoken"]
        form = {"login": "ada", "password": PASSWORD, "csrfmiddlewaretoken": token}
        assert is_throttled(web.post(url, form, timeout=9))


@pytest.mark.parametrize(("proxies", "neighbour_gets_in"), [(1, True), (0, False)])
def test_an_address_is_throttled_as_the_proxy_saw_it(ada, settings, proxies, neighbour_gets_in):
    settings.BOARDROOM_PROXIES = proxies
    for number in range(10):
        sign_in("wrong", f"guess{number}", x_forwarded_for=f"192.0.2.{number}, 203.0.113.7")

    assert is_throttled(sign_in(x_forwarded_for="192.0.2.99, 203.0.113.7"))
    assert (sign_in(x_forwarded_for="203.0.113.8").status_code == 302) == neighbour_gets_in


@pytest.mark.parametrize("header", ["", "nonsense", ",,"])
def test_a_missing_or_broken_forwarding_header_does_not_stop_a_sign_in(ada, settings, header):
    settings.BOARDROOM_PROXIES = 2

    assert sign_in(x_forwarded_for=header).status_code == 302


def test_a_code_is_needed_and_works_once(ada):
    TOTP.activate(ada, KEY)
    first, second, code = Client(), Client(), code_for(KEY)

    for client in (first, second):
        assert sign_in(client=client).url == "/accounts/2fa/authenticate/"
        assert not is_in(client)
        sign_in(client=client)
        client.post("/accounts/2fa/authenticate/", {"code": code})
        caches["local"].clear()

    assert (is_in(first), is_in(second)) == (True, False)


def test_cancelling_the_second_step_leads_back_to_the_password(ada, client):
    TOTP.activate(ada, KEY)
    asked = client.get(sign_in(client=client).url).text

    left = client.post(re.search('id="cancel" method="post" action="(.*?)"', asked)[1], follow=True)

    assert 'name="password"' in left.text


def test_a_new_password_leads_back_to_the_account(ada, client):
    sign_in(client=client)
    form = {"oldpassword": PASSWORD, "password1": NEW_PASSWORD, "password2": NEW_PASSWORD}

    assert client.post("/accounts/password/change/", form).url == "/account/"


def test_guessing_codes_is_throttled(ada, client):
    TOTP.activate(ada, KEY)
    sign_in(client=client)
    for _ in range(5):
        client.post("/accounts/2fa/authenticate/", {"code": "1"})

    assert is_throttled(client.post("/accounts/2fa/authenticate/", {"code": code_for(KEY)}))


def test_turning_on_the_second_step_and_recovering_in_a_browser(server, browse, ada):
    def submit(button, **fields):
        for name, value in fields.items():
            page.locator(f"[name={name}]").fill(value)
        page.get_by_role("button", name=button).click()

    page = browse(f"{server.url}/accounts/2fa/totp/activate/", ada)
    submit("Confirm", password=PASSWORD)
    submit("Turn on", code="1")
    expect(page.get_by_text("Incorrect code")).to_be_visible()
    assert_accessible(page)
    submit("Turn on", code=code_for(page.inner_text("#totp-key")))
    recovery = page.inner_text("#recovery-codes").split()
    page.goto(f"{server.url}/account/")
    submit("Sign out")
    page.goto(f"{server.url}/account/")
    submit("Sign in", login="ada", password=PASSWORD)
    expect(page.get_by_role("heading", name="One more step")).to_be_visible()
    submit("Sign in", code=recovery[0])

    page.get_by_role("link", name="Manage").click()
    expect(page.get_by_text("You have 9 left")).to_be_visible()


def test_a_reset_link_sets_the_password_once_and_leaves_the_second_step(ada, client, with_mail):
    TOTP.activate(ada, KEY)
    client.post("/accounts/password/reset/", {"email": "ADA@example.com"})

    form = client.get(mailed_path()).url
    client.post(form, {"password1": NEW_PASSWORD, "password2": NEW_PASSWORD})

    assert not is_in(client)
    assert sign_in(NEW_PASSWORD).url == "/accounts/2fa/authenticate/"
    assert "has been used" in Client().get(mailed_path(), follow=True).text


def test_the_reset_page_does_not_tell_whose_address_is_known(ada, client, with_mail, settings):
    unknown = client.post("/accounts/password/reset/", {"email": "nobody@example.com"})
    assert mail.outbox == []
    settings.EMAIL_BACKEND = f"{__name__}.BrokenMail"

    known = client.post("/accounts/password/reset/", {"email": "ada@example.com"})

    assert known.url == unknown.url == "/accounts/password/reset/done/"


class BrokenMail(EmailBackend):
    def send_messages(self, messages):
        raise ConnectionRefusedError


def test_without_mail_the_reset_page_says_what_to_do(ada, client):
    page = client.post("/accounts/password/reset/", {"email": "ada@example.com"})

    assert "boardroom login-link" in page.text
    assert mail.outbox == []


def test_an_address_changes_only_when_its_own_account_opens_the_link(ada, stranger, with_mail):
    client, other = Client(), Client()
    sign_in(client=client)
    client.post("/accounts/reauthenticate/", {"password": PASSWORD})
    other.force_login(stranger.user)

    client.post("/accounts/email/", {"email": "new@example.com"})

    assert mail.outbox[0].to == ["new@example.com"]
    assert other.get(mailed_path()).status_code == 404
    assert not User.objects.filter(email="new@example.com").exists()
    client.get(mailed_path())
    assert User.objects.get(email="new@example.com") == ada
    assert client.get(mailed_path()).status_code == 404


def test_changing_the_address_asks_for_the_password_first(ada, client):
    client.force_login(ada)

    asked = client.post("/accounts/email/", {"email": "new@example.com"})

    assert asked.url.startswith("/accounts/reauthenticate/")
    assert User.objects.get().email == "ada@example.com"
    client.post(asked.url, {"password": PASSWORD})
    assert User.objects.get().email == "new@example.com"
