"""A real SMTP server on loopback, which takes mail only over TLS and after signing in."""

import socket
import ssl
from email import message_from_bytes, policy

import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult


class MailServer:
    def __init__(self):
        self.mails = []
        self.env = {}

    async def handle_DATA(self, server, session, envelope):
        self.mails.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"

    def to(self, address):
        return [mail for mail in self.mails if mail["To"] == address]


def _authenticate(server, session, envelope, mechanism, given):
    return AuthResult(success=(given.login, given.password) == (b"board", b"p@ss"))


@pytest.fixture
def mail_server(tmp_path):
    """Its `env` points a Boardroom at it, and has that trust its certificate."""
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    server = MailServer()
    server.env = {
        "EMAIL_URL": f"smtp+tls://board:p%40ss@127.0.0.1:{port}",
        "BOARDROOM_FROM_EMAIL": "board@example.com",
        "SSL_CERT_FILE": str(tmp_path / "authority.pem"),
    }
    controller = Controller(
        server,
        hostname="127.0.0.1",
        port=port,
        ready_timeout=60,
        server_hostname="localhost",
        tls_context=context,
        require_starttls=True,
        authenticator=_authenticate,
        auth_required=True,
    )
    controller.start()
    yield server
    controller.stop()
