"""Reads settings from the environment. A bad value stops start-up with a line that names it."""

import io
import os
import re
import secrets
import sys
from email.utils import parseaddr
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
import platformdirs
from django.core.exceptions import ImproperlyConfigured

from preferences.base.private_files import create_private

LOOPBACK = ("localhost", "127.0.0.1", "::1")
_ENV_LINE = re.compile(r"(export )?[A-Za-z0-9_]+=.*|\s*(#.*)?")
_read: set[str] = set()


def text(name: str) -> str:
    _read.add(name)
    return os.environ.get(name, "").strip()


def unknown_names() -> list[str]:
    """The variables that look like Boardroom's, and that no setting has asked for."""
    return sorted(name for name in os.environ.keys() - _read if name.startswith("BOARDROOM_"))


def count(name: str, default: int, *, least: int = 0) -> int:
    value = text(name)
    if not value:
        return default
    if not value.isdecimal() or int(value) < least:
        raise ImproperlyConfigured(
            f"{name} must be a whole number of {least} or more, not {value!r}."
        )
    return int(value)


def flag(name: str) -> bool:
    value = text(name).lower()
    is_true = value in ("1", "true", "yes", "on")
    if not is_true and value not in ("", "0", "false", "no", "off"):
        raise ImproperlyConfigured(f"{name} must be true or false, not {value!r}.")
    return is_true


def choice(name: str, *allowed: str) -> str:
    value = text(name).lower()
    if value and value not in allowed:
        raise ImproperlyConfigured(f"{name} must be {' or '.join(allowed)}, not {value!r}.")
    return value


def secret(name: str, *, shortest: int) -> str:
    value = text(name)
    if 0 < len(value) < shortest:
        raise ImproperlyConfigured(f"{name} must be at least {shortest} characters long.")
    return value


def url(name: str, *schemes: str) -> str:
    """The value is never echoed, since an address can hold a password."""
    value = text(name)
    if not value:
        return ""
    try:
        parts = urlsplit(value)
        valid = parts.scheme in schemes and bool(parts.netloc or parts.path) and parts.port != 0
    except ValueError:
        valid = False
    if not valid or (parts.scheme.startswith("http") and not parts.hostname):
        starts = " or ".join(f"{scheme}://" for scheme in schemes)
        raise ImproperlyConfigured(f"{name} must be an address that starts with {starts}")
    return value


def public_url() -> str:
    value = url("BOARDROOM_URL", "https", "http").rstrip("/")
    parts = urlsplit(value)
    if parts.path or parts.query or parts.fragment or parts.username:
        raise ImproperlyConfigured(
            "BOARDROOM_URL must be a scheme and a host alone, such as https://board.example.com"
        )
    return value.lower()


def oidc() -> tuple[str, str, str]:
    """The issuer, the client's ID and its secret: all three, or none."""
    issuer = url("BOARDROOM_OIDC_ISSUER", "https", "http").rstrip("/")
    given = (issuer, text("BOARDROOM_OIDC_CLIENT_ID"), text("BOARDROOM_OIDC_CLIENT_SECRET"))
    if any(given) and not all(given):
        missing = ("ISSUER", "CLIENT_ID", "CLIENT_SECRET")[given.index("")]
        raise ImproperlyConfigured(
            f"BOARDROOM_OIDC_{missing} must be set too, or none of the three."
        )
    parts = urlsplit(issuer)
    if parts.scheme == "http" and parts.hostname not in LOOPBACK:
        raise ImproperlyConfigured(
            "BOARDROOM_OIDC_ISSUER must start with https://, unless it is on this machine."
        )
    if parts.query or parts.fragment or parts.username or "/.well-known/" in parts.path:
        raise ImproperlyConfigured(
            "BOARDROOM_OIDC_ISSUER must be the issuer alone, such as https://id.example.com/staff"
        )
    if len(issuer) > 200:  # allauth's column.
        raise ImproperlyConfigured("BOARDROOM_OIDC_ISSUER must be at most 200 characters long.")
    return given


def mail() -> dict[str, Any]:
    """Django's `EMAIL_*` settings."""
    address = url("EMAIL_URL", "smtp", "smtp+tls", "smtp+ssl")
    if not address:
        return {"EMAIL_BACKEND": "django.core.mail.backends.dummy.EmailBackend"}
    parts = urlsplit(address)
    if not parts.hostname:
        raise ImproperlyConfigured("EMAIL_URL must name a host, as in smtp+tls://me:pw@host:587")
    usual_port = {"smtp": 25, "smtp+tls": 587, "smtp+ssl": 465}[parts.scheme]
    return {**environ.Env.email_url_config(address), "EMAIL_PORT": parts.port or usual_port}


def sender(*, needed: bool) -> str:
    value = text("BOARDROOM_FROM_EMAIL")
    if (needed or value) and not ("@" in parseaddr(value)[1] and value.isprintable()):
        raise ImproperlyConfigured(
            "BOARDROOM_FROM_EMAIL must be the address that mail comes from, when EMAIL_URL is set."
        )
    return value or "boardroom@localhost"


def open_data_dir() -> Path:
    """Make the data folder if it is new, and load its `.env`, which the environment outranks."""
    chosen = text("BOARDROOM_DATA_DIR") or platformdirs.user_data_dir("boardroom", appauthor=False)
    folder = Path(chosen).expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if (folder / ".env").exists():
            _load(folder / ".env")
        if not text("BOARDROOM_SECRET_KEY"):
            create_private(folder / "secret_key", secrets.token_urlsafe(50).encode())
    except (OSError, UnicodeDecodeError) as error:
        raise ImproperlyConfigured(f"BOARDROOM_DATA_DIR cannot be used: {error}") from error
    return folder


def _load(file: Path) -> None:
    """django-environ would print a line that it cannot read, and that line can hold a key."""
    usable = []
    for number, line in enumerate(file.read_text("utf-8-sig").splitlines(), 1):
        if _ENV_LINE.fullmatch(line):
            usable.append(line.lstrip())
        else:
            advice = "Write NAME=VALUE, with no space before the name or the sign."
            sys.stderr.write(f"Warning: line {number} of {file} is ignored. {advice}\n")
    environ.Env.read_env(io.StringIO("\n".join(usable)))


def database(data_dir: Path) -> dict[str, Any]:
    address = url("DATABASE_URL", "postgresql", "postgres", "sqlite")
    config: dict[str, Any] = (
        environ.Env.db_url_config(address)
        if address
        else {"ENGINE": "django.db.backends.sqlite3", "NAME": data_dir / "boardroom.sqlite3"}
    )
    size = count("BOARDROOM_DATABASE_POOL", 20, least=2)
    options = config.setdefault("OPTIONS", {})
    if config["ENGINE"].endswith("sqlite3"):
        config["ENGINE"] = "config.sqlite3"
        options.update(
            transaction_mode="IMMEDIATE", timeout=20, init_command="PRAGMA journal_mode=WAL"
        )
    else:
        options["pool"] = {"min_size": 1, "max_size": size, "timeout": 10}
        config["CONN_HEALTH_CHECKS"] = True
    return config
