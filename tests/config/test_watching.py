"""The log, the metrics, /healthz, doctor and Django's own deployment checks."""

import json
import logging
import socket
import sqlite3
from contextlib import closing

import pytest
from django.db import OperationalError, connection
from django.test import Client
from prometheus_client.parser import text_string_to_metric_families

from board.jobs import allowance
from board.llm.interface import Usage
from config.logs import LogFormatter
from preferences.accounts import links
from tests.support.server import boardroom, new_data_folder

TOKEN = "a-token-for-the-monitor"
PRIVATE = "we are nearly out of cash"


@pytest.fixture(params=[True, False], ids=["json", "text"])
def log(request, caplog):
    caplog.handler.setFormatter(LogFormatter(as_json=request.param))
    return caplog


def test_a_failed_request_logs_its_route_and_frames_but_no_link_or_text(db, log, monkeypatch):
    def fail(*arguments, **options):
        try:
            raise KeyError(PRIVATE)
        except KeyError as error:
            raise ValueError(PRIVATE) from error

    monkeypatch.setattr(links, "find_link", fail)
    secret = "s3cr3t" * 5

    with log.at_level(logging.INFO, "boardroom.requests"):
        reply = Client(raise_request_exception=False).get(f"/join/{secret}/", {"q": PRIVATE})

    assert reply.status_code == 500
    for words in ("Traceback", "KeyError", "ValueError", "in fail", "/join/<str:secret>/"):
        assert words in log.text
    assert "A request was answered" in log.text
    assert secret not in log.text
    assert "cash" not in log.text


def test_no_logger_can_print_an_errors_text_a_librarys_arguments_or_a_key(log):
    key = "sk-ant-" + "k" * 30
    logging.getLogger("board.any").error("It failed: %s", ValueError(PRIVATE))
    logging.getLogger("board.any").error("Using %s at %s", key, "redis://me:hunter2@127.0.0.1")
    logging.getLogger("daphne.server").error("Exception inside application: %s", PRIVATE)
    logging.getLogger("asyncio").error(f"Task exception was never retrieved\n<Task {PRIVATE}>")

    assert len(log.text.splitlines()) == 4
    assert "It failed: ValueError" in log.text
    assert not any(secret in log.text for secret in ("cash", key, "hunter2"))


def test_a_line_is_json_for_a_program_and_progress_is_plain_for_a_person():
    record = logging.LogRecord(
        "boardroom.progress", logging.INFO, "", 0, "Downloading 5%", (), None
    )

    line = json.loads(LogFormatter(as_json=True).format(record))

    assert list(line) == ["time", "level", "logger", "event"]
    assert line["event"] == LogFormatter(as_json=False).format(record) == "Downloading 5%"


def test_metrics_need_their_own_token(client, settings, chairman, api):
    assert client.get("/metrics", headers={"Authorization": "Bearer "}).status_code == 404
    settings.BOARDROOM_METRICS_TOKEN = TOKEN

    assert client.get("/metrics").status_code == 401
    assert client.get("/metrics", **api(chairman.user).defaults).status_code == 401


def test_metrics_count_requests_by_route_and_tokens_by_kind(client, settings, chairman):
    def scrape():
        text = client.get("/metrics", headers={"Authorization": f"Bearer {TOKEN}"}).text
        families = text_string_to_metric_families(text)
        return {(s.name, *s.labels.values()): s.value for f in families for s in f.samples}

    settings.BOARDROOM_METRICS_TOKEN = TOKEN
    refused = ("boardroom_requests_total", "GET", "/join/<str:secret>/", "404")
    before = scrape().get(refused, 0)
    client.get("/join/abc/")
    used = Usage(model="m", input_tokens=7, output_tokens=5)
    allowance.record_requests(
        user_id=chairman.user_id, session_id=None, purpose="exchange", requests=[used]
    )

    after = scrape()

    assert after[refused] == before + 1
    assert after["boardroom_day_tokens", "output"] == 5
    assert after["boardroom_exchanges_running",] == 0


def test_healthz_follows_the_database(db, client):
    def down(*arguments):
        raise OperationalError

    assert client.get("/healthz").json() == {"success": True}
    with connection.execute_wrapper(down):
        assert client.get("/healthz").status_code == 503


def test_only_the_health_check_and_the_metrics_answer_at_a_process_s_own_address(
    db, client, settings
):
    settings.BOARDROOM_METRICS_TOKEN = "for the scraper alone"
    own = {"Host": "10.0.0.5:8000"}
    scraper = own | {"Authorization": "Bearer for the scraper alone"}

    assert client.get("/healthz", headers=own).status_code == 200
    assert client.get("/metrics", headers=scraper).status_code == 200
    assert client.get("/metrics", headers=own).status_code == 401
    assert client.get("/accounts/login/", headers=own).status_code == 400


def test_a_form_sent_through_an_unnamed_proxy_names_the_setting(db):
    def post(origin):
        return Client(enforce_csrf_checks=True).post("/accounts/login/", headers={"Origin": origin})

    proxied = post("https://testserver")
    stale = post("http://testserver")

    assert (proxied.status_code, stale.status_code) == (403, 403)
    assert "BOARDROOM_URL" in proxied.text
    assert "That form has run out" in stale.text


@pytest.mark.slow
def test_a_mistyped_setting_account_or_folder_is_named_and_no_value_is_shown(tmp_path):
    lines = ["  # Mine", "BOARDROOM_PROXY=2", "BOARDROOM_METRICS_TOKEN = hunter2"]
    (tmp_path / ".env").write_text("\n".join([*lines, "export BOARDROOM_URL=http://localhost:9"]))
    env = new_data_folder(tmp_path)

    doctor = boardroom("doctor", "--json", env=env)
    backup = boardroom("backup", tmp_path / "backup.zip", env=env)
    token = boardroom("token", "adda", env=env)

    checks = {check.pop("check"): check for check in json.loads(doctor.stdout)["checks"]}
    assert checks["settings"] == {
        "status": "warning",
        "detail": "Boardroom has no setting called BOARDROOM_PROXY.",
    }
    assert checks["address"]["detail"] == "http://localhost:9, which is this machine only."
    (warning,) = doctor.stderr.splitlines()
    assert "line 3" in warning
    assert "hunter2" not in warning
    assert f"{tmp_path} has no account" in backup.stderr
    assert "new chairman’s account, called adda" in token.stderr


@pytest.mark.slow
def test_the_deployment_checks_are_clean_with_an_https_address(tmp_path):
    env = new_data_folder(tmp_path) | {"BOARDROOM_URL": "https://board.example.com"}

    result = boardroom("check", "--deploy", "--fail-level", "DEBUG", env=env)

    assert result.stdout == "System check identified no issues (0 silenced).\n", result.stderr


@pytest.mark.slow
def test_doctor_passes_a_new_folder_and_names_each_thing_that_then_breaks(tmp_path, claude):
    env = new_data_folder(tmp_path) | claude.env
    claude.answer({"ready": "yes"})
    healthy = boardroom("doctor", "--ask-model", env=env)
    assert (healthy.returncode, healthy.stderr) == (0, ""), healthy.stdout
    assert "It answered." in healthy.stdout

    with closing(sqlite3.connect(tmp_path / "boardroom.sqlite3")) as database:
        database.execute("DROP TRIGGER chairman_ledger_no_update")
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        away = f"://me:hunter2@127.0.0.1:{silent.getsockname()[1]}"
        env |= {"REDIS_URL": f"redis{away}", "EMAIL_URL": f"smtp{away}"}
        sick = boardroom("doctor", "--json", env=env | {"BOARDROOM_FROM_EMAIL": "a@example.com"})

    checks = json.loads(sick.stdout)["checks"]
    assert sick.returncode == 1
    assert [c["check"] for c in checks if c["status"] == "failed"] == ["ledger", "redis", "mail"]
    assert "hunter2" not in sick.stdout + sick.stderr
