"""An account has one address, and an earlier one opens nothing."""

import re

import pytest
from allauth.account.models import EmailAddress
from django.test import Client
from playwright.sync_api import expect

from board.home import reminders
from config.operations import schema
from config.operations.backup.restoring import restore_backup
from preferences.accounts import services as accounts
from preferences.accounts import sign_in
from preferences.ledger import triggers
from preferences.models import Actor, Chairman, User, Venture
from preferences.outcomes import services as outcomes
from tests.promises.test_stored import STORED, kept_in
from tests.support.mail_server import mail_server
from tests.support.server import Server, run, shared_database, wait_for

__all__ = ["mail_server"]

OLD = "old@example.com"
NEW = "new@example.com"
PASSWORD = "a long walk home"


@pytest.fixture
def ada(chairman, settings):
    settings.MAIL_ENABLED = True
    sign_in.set_email(email=OLD, by=Actor(chairman.user))
    return chairman.user


def ask_for_reset(address):
    Client().post("/accounts/password/reset/", {"email": address})


def path_in(text):
    return re.search(r"/accounts/\S+", text)[0]


@pytest.mark.parametrize("address", [NEW, ""], ids=["changed", "removed"])
def test_an_old_address_gets_no_reset_and_its_link_dies(ada, mailoutbox, address):
    ask_for_reset(OLD)

    sign_in.set_email(email=address, by=Actor(ada))
    ask_for_reset(OLD)

    [earlier] = mailoutbox
    assert "has been used" in Client().get(path_in(earlier.body), follow=True).text


def test_reminders_follow_the_account_unless_another_address_was_chosen(ada):
    reminders.set_address(email=OLD, by=Actor(ada))

    sign_in.set_email(email=NEW, by=Actor(ada))

    assert reminders.address_of(ada.chairman) == NEW


def test_a_program_can_treat_the_address_as_a_field(db):
    user = User.objects.create_user("bo", "Bo@example.com")
    assert User.objects.get(email="bo@example.com") == user

    user.email = NEW
    user.save()

    assert [row.email for row in EmailAddress.objects.all()] == [User.objects.get().email] == [NEW]


@pytest.mark.slow
def test_an_upgrade_mends_a_released_installation(
    transactional_db, settings, tmp_path, monkeypatch, mailoutbox
):
    settings.DATA_DIR = tmp_path
    settings.MEDIA_ROOT = tmp_path / "uploads"
    settings.MAIL_ENABLED = True
    folder = STORED / "1"
    with monkeypatch.context() as patch:
        patch.setattr(schema, "upgrade", triggers.install)
        restore_backup(folder / "backup.zip", overwrite=False)
    released = schema.current_state().apps.get_model
    owner = released("preferences", "User").objects.filter(is_superuser=True)
    owner.update(email=NEW)
    released("account", "EmailAddress").objects.create(user=owner.get(), email=OLD)
    # The release changed these with no entry.
    Chairman.objects.update(time_zone="Asia/Tokyo", number_format="comma")
    Venture.objects.update(name="Renamed")

    key = kept_in(folder)["fingerprint"]
    assert "Intact" in run("audit", "verify", "--since", folder / "ledger.jsonl", "--key", key)

    ask_for_reset(OLD)
    ask_for_reset(NEW)
    assert [mail.to for mail in mailoutbox] == [[NEW]]


def test_a_reminder_a_reset_and_a_change_go_through_a_mail_server(
    transactional_db, ada, decide, mail_server, claude, browse
):
    accounts.set_sign_in(user=ada, name="ada", password="the forgotten one")
    decision = decide({}, decision="pause")
    outcomes.plan_review(decision=decision, review_date=ada.chairman.today(), by=Actor(ada))

    def submit(button, **fields):
        for name, value in fields.items():
            page.locator(f"[name={name}]").fill(value)
        page.locator("main").get_by_role("button", name=button).click()

    def reset(address):
        page.goto(f"{server.url}/accounts/password/reset/")
        submit(re.compile("."), email=address)
        page.wait_for_url("**/done/")

    with Server(shared_database() | claude.env | mail_server.env) as server:
        wait_for(lambda: mail_server.to(OLD))
        assert mail_server.mails[0]["Subject"] == "Time to review: A new oven"

        page = browse(server.url)
        reset(OLD)
        page.goto(server.url + path_in(mail_server.to(OLD)[1].get_content()))
        submit(re.compile("."), password1=PASSWORD, password2=PASSWORD)
        page.goto(f"{server.url}/accounts/login/")
        submit("Sign in", login="ada", password=PASSWORD)
        page.goto(f"{server.url}/accounts/2fa/totp/activate/")
        submit("Confirm", password=PASSWORD)
        expect(page.locator("main img")).to_be_visible()

        page.goto(f"{server.url}/accounts/email/")
        submit("Save the address", email=NEW)
        page.goto(server.url + path_in(mail_server.to(NEW)[0].get_content()))
        expect(page.locator("main")).to_contain_text(NEW)

        page = browse(server.url)
        reset(OLD)
        reset(NEW)

    assert [mail["To"] for mail in mail_server.mails] == [OLD, OLD, NEW, NEW]
