"""The checks of `boardroom doctor`. Each says what it found, and what to do about it."""

import os
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from urllib.parse import urlsplit

from asgiref.sync import async_to_sync
from django.conf import settings
from django.core import checks, mail
from django.db import Error, connection
from django.urls import reverse

from board.llm.choice import NOT_CHOSEN, effective_choice
from board.llm.current import close_models
from board.llm.errors import ModelError
from board.llm.providers import CLAUDE, PROVIDERS
from board.model_settings import services as model_settings
from board.models.documents import Document
from config import environment
from config.operations import schema
from config.operations.backup.archive import KEY_FILES
from preferences.accounts import links
from preferences.base import releases
from preferences.base.command import migrate_if_new
from preferences.base.storage import trouble_of
from preferences.base.text import clean_line
from preferences.errors import BoardroomError
from preferences.ledger import triggers
from preferences.ledger.verify import verify_database
from preferences.models import Chairman

LOW_DISK_BYTES = 10**9


class Severity(StrEnum):
    OK = "ok"
    WARNING = "warning"
    FAILED = "failed"


@dataclass(frozen=True)
class Diagnosis:
    check: str
    status: Severity
    detail: str


CheckResult = tuple[Severity, str]


def examine(*, ask_model: bool) -> Iterator[Diagnosis]:
    yield _run("data folder", _data_folder)
    yield _run("settings", _settings)
    database = _run("database", _database)
    yield database
    if database.status == Severity.OK:
        yield _run("ledger", _ledger)
        yield _run("uploads", _uploads)
    yield _run("redis", _redis)
    yield _run("mail", _mail)
    yield _run("sign-in", _company_sign_in)
    yield _run("address", _address)
    yield _run("model", _ask_model if ask_model else _model)


def _run(name: str, check: Callable[[], CheckResult]) -> Diagnosis:
    try:
        return Diagnosis(name, *check())
    except (BoardroomError, Error, ModelError, OSError) as error:
        trouble = trouble_of(error)
        named = f"{trouble.heading}: " if trouble else ""
        return Diagnosis(name, Severity.FAILED, named + clean_line(str(error)))


def _data_folder() -> CheckResult:
    folder: Path = settings.DATA_DIR
    if not os.access(folder, os.W_OK):
        return Severity.FAILED, f"{folder} cannot be written to."
    if os.name == "posix" and folder.stat().st_mode & 0o011:
        private = (folder / name for name in (*KEY_FILES, ".env", "boardroom.sqlite3"))
        shown = [file.name for file in private if file.exists() and file.stat().st_mode & 0o044]
        if shown:
            return Severity.WARNING, f"Others can read {', '.join(shown)}. Run: chmod 700 {folder}"
    free = shutil.disk_usage(folder).free
    status = Severity.WARNING if free < LOW_DISK_BYTES else Severity.OK
    return status, f"{folder}, with {free / 1e9:,.1f} GB free."


def _settings() -> CheckResult:
    if unknown := environment.unknown_names():
        return Severity.WARNING, f"Boardroom has no setting called {' or '.join(unknown)}."
    return Severity.OK, "Every BOARDROOM_ variable is a known one."


def _database() -> CheckResult:
    migrate_if_new()
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            if (verdict := cursor.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
                return Severity.FAILED, f"It is damaged ({clean_line(verdict)}). Restore a backup."
    releases.require_known(releases.recorded_migrations(), source="database")
    if waiting := schema.waiting_count():
        return Severity.WARNING, f"{waiting} migration(s) will run at the next start."
    version = ".".join(map(str, connection.get_database_version()))
    return Severity.OK, f"{connection.display_name} {version}, up to date."


def _ledger() -> CheckResult:
    report = verify_database(Chairman.objects.all())
    if not report.intact:
        return Severity.FAILED, f"{report.faults[0].sentence} `boardroom audit verify` says more."
    if triggers.missing():
        return Severity.FAILED, "Some of its triggers are missing. Run `boardroom migrate`."
    return Severity.OK, f"Intact. Key fingerprint: {report.fingerprint}"


def _uploads() -> CheckResult:
    names = list(Document.objects.values_list("file", flat=True))
    if lost := [name for name in names if not Path(settings.MEDIA_ROOT, name).is_file()]:
        return Severity.FAILED, f"{len(lost)} of {len(names)} are not in {settings.MEDIA_ROOT}."
    return Severity.OK, f"{len(names):,} stored, none missing."


def _redis() -> CheckResult:
    if not settings.REDIS_URL:
        return Severity.OK, "Not used. One process needs none."
    from redis import Redis, RedisError  # Slow to import, and most installations have none.

    try:
        with Redis.from_url(
            settings.REDIS_URL, socket_timeout=3, socket_connect_timeout=3
        ) as redis:
            redis.ping()
    except RedisError as error:
        return Severity.FAILED, f"REDIS_URL does not answer ({type(error).__name__})."
    return Severity.OK, "It answers."


def _mail() -> CheckResult:
    if not settings.MAIL_ENABLED:
        return Severity.OK, "Off. Set EMAIL_URL for reminders and password resets."
    try:
        with mail.get_connection():
            return Severity.OK, "The server accepts a connection. Nothing was sent."
    except OSError as error:
        return Severity.FAILED, f"EMAIL_URL does not work ({type(error).__name__})."


def _company_sign_in() -> CheckResult:
    if not settings.BOARDROOM_OIDC_ISSUER:
        return Severity.OK, "By password. BOARDROOM_OIDC_ISSUER adds a company sign-in."
    from preferences.accounts.company.provider import CompanyEndpoints  # As for Redis.

    issuer = CompanyEndpoints(None, settings.BOARDROOM_OIDC_ISSUER).openid_config["issuer"]
    callback = links.absolute_url(reverse("company-callback"))
    return Severity.OK, f"{issuer} answers. It must allow the redirect address {callback}"


def _address() -> CheckResult:
    address = settings.BOARDROOM_URL
    if settings.DEBUG:
        return Severity.WARNING, "BOARDROOM_DEBUG is on, so pages and logs can show secrets."
    if not address:
        return Severity.OK, "This machine only. Set BOARDROOM_URL to be reached from others."
    if not address.startswith("https:"):
        if urlsplit(address).hostname in environment.LOOPBACK:
            return Severity.OK, f"{address}, which is this machine only."
        return Severity.WARNING, f"{address} is not https, so passwords travel in the clear."
    if problems := checks.run_checks(include_deployment_checks=True, tags=[checks.Tags.security]):
        return Severity.WARNING, " ".join(str(problem.msg) for problem in problems)
    return Severity.OK, f"{address}, behind {settings.BOARDROOM_PROXIES} proxy server(s)."


def _model() -> CheckResult:
    choice = effective_choice()
    if choice.postponed:
        return Severity.WARNING, " ".join(NOT_CHOSEN)
    if choice.hosted and choice.provider != CLAUDE:
        which = "A Chat Completions server" if choice.base_url else PROVIDERS[choice.provider].label
    elif choice.hosted:
        which = "Another server of the Claude API" if choice.base_url else "Claude"
    else:
        which = f"Embedded ({choice.local_model or 'the default for this machine'})"
    return Severity.OK, f"{which}. It was not asked anything; --ask-model does that."


def _ask_model() -> CheckResult:
    async def ask() -> str:
        try:
            return await model_settings.try_model()
        finally:
            await close_models()

    problem = async_to_sync(ask)()
    return (Severity.FAILED, problem) if problem else (Severity.OK, "It answered.")
