"""The real server: its defaults, its caps, its shutdown, and life behind a proxy."""

import re
import shutil
import socket
import sqlite3
from contextlib import closing
from functools import partial

import pytest
import requests

from preferences.accounts import services as accounts
from tests.support.people import bearer
from tests.support.server import (
    Server,
    boardroom,
    migrated_data_folder,
    new_data_folder,
    shared_database,
    wait_for,
)
from tests.support.stand_in import speech
from tests.support.talk import Meeting, receive_until, said


def test_pages_are_safe_by_default(server):
    reply = requests.get(
        f"{server.url}/accounts/login/", headers={"Origin": "http://a.b"}, timeout=9
    )
    style = requests.get(f"{server.url}/static/css/site.css", timeout=9)

    assert "default-src 'self'" in reply.headers["Content-Security-Policy"]
    assert "unsafe" not in reply.headers["Content-Security-Policy"]
    assert style.ok
    assert "Access-Control-Allow-Origin" not in {**reply.headers, **style.headers}
    assert "Listening on 127.0.0.1:" in server.output
    assert "URLconf" not in requests.get(f"{server.url}/nowhere", timeout=9).text


@pytest.mark.parametrize(
    ("kind", "megabytes", "limit"),
    [("application/json", 2, "1 MB"), ("multipart/form-data; boundary=x", 27, "25 MB")],
)
@pytest.mark.parametrize("chunked", [False, True])
def test_an_oversized_body_is_refused_with_its_limit(server, kind, megabytes, limit, chunked):
    chunks = [b"x" * 2**20] * megabytes
    body = iter(chunks) if chunked else b"".join(chunks)

    reply = requests.post(
        f"{server.url}/api/v1/sessions", body, headers={"Content-Type": kind}, timeout=30
    )

    assert reply.status_code == 413
    assert limit in reply.json()["error"]


@pytest.mark.parametrize(
    ("method", "path", "body", "status"),
    [
        ("POST", "/ventures", "{", 400),
        ("POST", "/ventures", "[]", 400),
        ("POST", "/ventures", "[" * 100_000, 400),
        ("POST", "/ventures", '{"name": 5}', 422),
        ("POST", "/ventures", '{"name": "a", "nmae": "b"}', 422),
        ("GET", "/nowhere", "", 404),
        ("GET", "/sessions/7", "", 404),
        ("DELETE", "/ventures", "", 405),
    ],
)
def test_every_api_error_has_one_shape(server, chairman, method, path, body, status):
    url, headers = f"{server.url}/api/v1{path}", bearer(chairman.user)

    reply = requests.request(method, url, data=body, headers=headers, timeout=9)

    assert (reply.status_code, reply.json()["success"]) == (status, False)
    assert reply.json()["error"].endswith(".")


def test_a_wrong_host_is_told_which_setting_decides(client):
    page = client.get("/", headers={"Host": "board.example.com"})
    reply = client.get("/api/v1/ventures", headers={"Host": "board.example.com"})

    assert (page.status_code, "BOARDROOM_URL" in page.text) == (400, True)
    assert "BOARDROOM_URL" in reply.json()["error"]


@pytest.mark.slow
def test_a_stopped_server_leaves_every_write_in_the_one_database_file(tmp_path, claude):
    env = migrated_data_folder(tmp_path / "data") | claude.env
    headers = {"Authorization": f"Bearer {boardroom('token', 'ada', env=env).stdout.strip()}"}
    claude.say(speech("omar", "Wait a year."))
    with Server(env) as own:
        post = partial(requests.post, headers=headers, timeout=60)
        session = post(f"{own.url}/api/v1/sessions", json={}).json()["id"]
        post(f"{own.url}/api/v1/sessions/{session}/messages", json={"text": "Hello"})
        own.process.terminate()
        assert own.process.wait(20) == 0

    copy = shutil.copy(tmp_path / "data/boardroom.sqlite3", tmp_path)
    with closing(sqlite3.connect(copy)) as database:
        assert database.execute("SELECT count(*) FROM board_message").fetchone() == (2,)


@pytest.mark.slow
def test_shutdown_lets_a_running_exchange_finish(server, claude, chairman):
    with Server(shared_database() | claude.env) as own:
        pause = claude.pause()
        claude.say(speech("omar", "Before", pause, " and after"))
        reply = Meeting(own, chairman.user).begin(pause)

        own.process.terminate()
        wait_for(lambda: "Letting 1 exchange" in own.output)
        pause.release()

        assert said(reply.result()) == [("omar", "Before and after")]
        assert own.process.wait(20) == 0


@pytest.mark.slow
def test_behind_a_tls_proxy_forms_cookies_and_the_socket_work_from_the_url_alone(
    server, claude, chairman
):
    public = "https://board.example.com"
    accounts.set_sign_in(user=chairman.user, name="ada", password="a long walk home")
    with Server(shared_database() | claude.env | {"BOARDROOM_URL": public}) as own:
        url, headers = f"{own.url}/accounts/login/", {"Host": "board.example.com", "Origin": public}
        form = requests.get(url, headers=headers, allow_redirects=False, timeout=9)
        token = re.search('csrfmiddlewaretoken" value="(.*?)"', form.text)[1]
        signed = requests.post(
            url,
            {"login": "ada", "password": "a long walk home", "csrfmiddlewaretoken": token},
            headers=headers | {"Cookie": f"csrftoken={form.cookies['csrftoken']}"},
            allow_redirects=False,
            timeout=9,
        )

        assert signed.status_code == 302
        assert all(cookie.secure for cookie in signed.cookies)
        with Meeting(own, chairman.user).socket(origin=public) as open_socket:
            assert receive_until(open_socket, "data-status")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("BOARDROOM_DAILY_TOKENS", "lots"),
        ("BOARDROOM_URL", "board.example.com"),
        ("DATABASE_URL", "mysql://user:hunter2@127.0.0.1/db"),
        ("BOARDROOM_SECRET_KEY", "hunter2"),
        ("BOARDROOM_DATA_DIR", "/dev/null/data"),
    ],
)
def test_a_bad_setting_stops_start_up_with_one_line_that_names_it(tmp_path, name, value):
    result = boardroom("serve", env=new_data_folder(tmp_path) | {name: value})

    (line,) = result.stderr.splitlines()
    assert result.returncode == 1
    assert name in line
    assert "hunter2" not in line


@pytest.mark.slow
def test_commands_work_on_a_new_folder_and_read_its_env_file(tmp_path):
    (tmp_path / ".env").write_text("BOARDROOM_URL=https://board.example.com\n")
    env = new_data_folder(tmp_path)

    token = boardroom("token", "ada", env=env)
    link = boardroom("login-link", "ada", env=env)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        clash = boardroom("serve", "--port", taken.getsockname()[1], env=env)

    assert token.stdout.splitlines()[-1].startswith("br_")
    assert link.stdout.startswith("https://board.example.com/sign-in/")
    assert (clash.returncode, len(clash.stderr.splitlines())) == (1, 1)
    assert "--port" in clash.stderr
