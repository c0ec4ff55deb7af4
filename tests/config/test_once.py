"""Every form is safe to send twice."""

import base64
import re
import socket
from urllib.parse import urlencode, urlsplit

import pytest
import requests
from django.conf import settings
from django.db import connection
from django.test import Client
from playwright.sync_api import expect

from preferences.accounts import links
from preferences.decisions import record_decision
from preferences.models import Actor, ApiToken, Invitation, PreferenceChange, Role, User
from preferences.store import set_preference
from tests.support.people import signed_in
from tests.support.racing import race
from tests.support.server import wait_for

TOKEN = {"name": "Reports", "scope": "read"}
PASSWORD = "a long walk home"


def token_of(page):
    return {"csrfmiddlewaretoken": re.search('csrfmiddlewaretoken" value="(.*?)"', page.text)[1]}


def test_every_form_carries_the_token_that_names_its_page():
    forms = [
        (path.name, form)
        for path in (settings.ASSETS_DIR / "templates").rglob("*.html")
        for form in re.findall(r"<form\b.*?</form>", path.read_text(), re.DOTALL)
        if re.match(r"<form[^>]*\bmethod=.?post", form, re.IGNORECASE)
    ]

    assert len(forms) > 50
    assert [name for name, form in forms if "{% csrf_token %}" not in form] == []


def test_a_repeat_shows_the_same_secret_which_the_database_cannot_read(chairman):
    ada = signed_in(chairman.user)
    form = TOKEN | token_of(ada.get("/account/"))

    first, second = (ada.post("/account/", form) for _ in range(2))

    assert ApiToken.objects.count() == 1
    assert first.context["secret"] in second.text
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT value FROM {settings.CACHE_TABLE}")
        [(stored,)] = cursor.fetchall()
    assert first.context["secret"].encode() not in base64.b64decode(stored)


def test_other_fields_or_another_page_are_another_form(chairman):
    ada = signed_in(chairman.user)
    form = TOKEN | token_of(ada.get("/account/"))

    ada.post("/account/", form)
    ada.post("/account/", form | {"name": "Backups"})
    ada.post("/account/", form | token_of(ada.get("/account/")))

    assert ApiToken.objects.count() == 3


def test_after_signing_out_a_reload_shows_no_secret(chairman):
    ada = signed_in(chairman.user)
    form = TOKEN | token_of(ada.get("/account/"))
    ada.post("/account/", form)
    ada.logout()

    assert ada.post("/account/", form).url.startswith("/accounts/login/")


def test_a_form_that_only_checks_is_answered_afresh(chairman, venture):
    ada = signed_in(chairman.user)
    url = f"/check/{venture.pk}/"
    form = {"monthly_cost": "3k"} | token_of(ada.get(url))
    ada.post(url, form)
    set_preference(chairman=chairman, key="budget.max_monthly_usd", value=2000).unwrap()

    assert "at most $2,000" in ada.post(url, form).text


def test_doing_undoing_and_going_back_to_do_it_again_does_it(chairman, stranger):
    ada = signed_in(chairman.user)
    url = f"/admin/preferences/user/{stranger.user.pk}"
    form = token_of(ada.get("/account/"))

    for verb in ("deactivate", "activate", "deactivate"):
        ada.post(f"{url}/{verb}/", form)

    assert not User.objects.get(pk=stranger.user.pk).is_active


def test_a_repeat_signs_in_the_browser_that_never_got_the_first_answer(chairman):
    link = links.invite(by=Actor(chairman.user), role=Role.TEAMMATE)
    form = {"name": "tess", "password": PASSWORD} | token_of(Client().get(link))
    Client().post(link, form)

    browser = Client()
    home = browser.get(browser.post(link, form)["Location"])

    assert home.context["user"].username == "tess"


def test_sent_at_once_or_after_a_dropped_connection_it_acts_once(server, chairman):
    browser = requests.Session()
    browser.cookies.update({k: v.value for k, v in signed_in(chairman.user).cookies.items()})
    url = f"{server.url}/account/"
    form = TOKEN | token_of(browser.get(url))
    body = urlencode(form)
    cookies = "; ".join(f"{name}={value}" for name, value in browser.cookies.items())
    with socket.create_connection(("127.0.0.1", server.port)) as dropped:
        dropped.sendall(
            f"POST /account/ HTTP/1.1\r\nHost: 127.0.0.1\r\nCookie: {cookies}\r\n"
            "Content-Type: application/x-www-form-urlencoded\r\n"
            f"Content-Length: {len(body)}\r\n\r\n{body}".encode()
        )
        wait_for(ApiToken.objects.exists)
    again = TOKEN | token_of(browser.get(url))

    replies = race(4, lambda n: requests.post(url, (form, again)[n % 2], cookies=browser.cookies))

    assert ApiToken.objects.count() == 2
    assert len({re.search('new-token">(.*?)<', reply.text)[1] for reply in replies}) == 2


def press_twice(page, name):
    """The server gets the form twice, and the browser sees only the second answer."""

    lost = []

    def send_twice(route):
        request = route.request
        if request.method == "POST" and not lost:
            lost.append(route.fetch(max_redirects=0).status)
        route.continue_()

    page.route("**/*", send_twice)
    page.get_by_role("button", name=name, exact=True).click()
    assert lost == [302]


def test_accepting_an_invitation_twice(server, browse, chairman):
    path = urlsplit(links.invite(by=Actor(chairman.user), role=Role.TEAMMATE)).path
    page = browse(server.url + path)
    page.locator("[name=name]").fill("tess")
    page.locator("[name=password]").fill(PASSWORD)

    press_twice(page, "Accept the invitation")

    expect(page.locator(".own-menu summary")).to_have_text("tess")


def test_applying_an_import_twice(server, browse, chairman):
    page = browse(f"{server.url}/admin/preferences/preference/import/", chairman.user)
    file = {"name": "a.csv", "mimeType": "text/csv", "buffer": b"key,value\nMonthly budget,5000\n"}
    page.locator("[type=file]").set_input_files(file)
    page.get_by_role("button", name="Preview").click()

    press_twice(page, "Apply")

    expect(page.locator("main .notice")).to_have_text(["The import made 1 change."])
    assert PreferenceChange.objects.count() == 1


def test_ending_a_commitment_twice(server, browse, chairman, venture):
    decision = record_decision(
        venture=venture,
        title="A van",
        figures={"monthly_cost": 500},
        decision="proceed",
        override_reason="No limit is set",
        by=chairman.user,
    )
    page = browse(server.url + decision.get_absolute_url(), chairman.user)
    page.get_by_text("End the commitment").click()

    press_twice(page, "End it")

    expect(page.locator("main > .notice")).to_have_text([re.compile("The commitment has ended")])


@pytest.mark.parametrize(
    ("path", "button", "shown", "model"),
    [
        ("/account/", "Make a token", "#new-token", ApiToken),
        ("/admin/preferences/invitation/add/", "Make the link", "#invitation-link", Invitation),
    ],
)
def test_reloading_a_new_secret(server, browse, chairman, venture, path, button, shown, model):
    page = browse(server.url + path, chairman.user)
    for name in page.locator("[name=name]").all():
        name.fill("Reports")
    page.get_by_role("button", name=button).click()
    secret = page.locator(shown).inner_text()

    page.reload()

    expect(page.locator(shown)).to_have_text(secret)
    assert model.objects.count() == 1
