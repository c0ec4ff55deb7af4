"""deploy/nginx.conf, run by a real nginx in front of a real server."""

import re
import shutil
import socket
import subprocess
from pathlib import Path

import pytest
import requests
from playwright.sync_api import expect

from preferences.accounts import services as accounts
from tests.support.people import bearer
from tests.support.server import Server, shared_database, wait_for
from tests.support.stand_in import speech

EXAMPLE = Path(__file__).parents[2] / "deploy" / "nginx.conf"
PASSWORD = "a long walk home"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def adapted(folder, port, upstream):
    """The example, with only its addresses and paths changed."""
    text = EXAMPLE.read_text()
    for old, new in {
        "server app:8000;": f"server 127.0.0.1:{upstream};",
        "listen 80;": f"listen 127.0.0.1:{free_port()};",
        "listen 443": f"listen 127.0.0.1:{port}",
        "/etc/boardroom/tls": str(folder),
        "/var/log/nginx": str(folder),
    }.items():
        assert old in text
        text = text.replace(old, new)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    paths = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    head = f"daemon off; master_process off; pid {folder}/pid; events {{}}"
    return f"{head} http {{ access_log off; {paths}\n{text} }}"


@pytest.fixture
def public(transactional_db, claude, tmp_path):
    nginx = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    assert nginx, "This test needs nginx. Install it."
    port = free_port()
    url = f"https://127.0.0.1:{port}"
    certify = "openssl req -x509 -newkey rsa:2048 -nodes -keyout privkey.pem -out fullchain.pem"
    names = "-subj /CN=127.0.0.1 -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(f"{certify} {names}".split(), cwd=tmp_path, check=True, capture_output=True)
    with Server(shared_database() | claude.env | {"BOARDROOM_URL": url}) as server:
        (tmp_path / "nginx.conf").write_text(adapted(tmp_path, port, server.port))
        with subprocess.Popen([nginx, "-e", "stderr", "-c", tmp_path / "nginx.conf"]) as proxy:
            try:
                wait_for((tmp_path / "pid").exists)
                yield url
            finally:
                proxy.kill()
        assert "Traceback" not in server.output


@pytest.mark.slow
def test_forms_the_socket_and_streams_work_through_nginx(
    public, browse, claude, chairman, tmp_path
):
    accounts.set_sign_in(user=chairman.user, name="ada", password=PASSWORD)
    api = {"headers": bearer(chairman.user), "verify": tmp_path / "fullchain.pem", "timeout": 20}
    session = requests.post(f"{public}/api/v1/sessions", json={}, **api).json()["id"]

    page = browse(f"{public}/sessions/{session}/", ignore_https_errors=True)
    page.get_by_label("Name").fill("ada")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    page.wait_for_url(f"{public}/sessions/{session}/")
    pause = claude.pause()
    claude.say(speech("omar", "Count the cash ", pause, "first."))
    api["headers"] |= {"Accept": "text/event-stream"}
    url = f"{public}/api/v1/sessions/{session}/messages"
    with requests.post(url, json={"text": "Should I hire?"}, stream=True, **api) as reply:
        frames = reply.iter_content(None)
        assert any(b"Count" in frame for frame in frames)
        expect(page.get_by_text("Count the cash").first).to_be_visible()
        pause.release()
        assert b"event: done" in b"".join(frames)

    expect(page.get_by_text("Count the cash first.").first).to_be_visible()
    assert all(cookie["secure"] for cookie in page.context.cookies())
    too_big = requests.post(url, files={"file": b"x" * 27 * 2**20}, **api)
    assert "25 MB" in too_big.json()["error"]
    assert not re.search(f"/sessions/|{session}", (tmp_path / "access.log").read_text())
