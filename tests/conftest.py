import asyncio
import os

import pytest

pytest_plugins = [
    f"tests.support.{name}" for name in ("people", "stand_in", "server", "browser", "talk")
]


@pytest.fixture(scope="session")
def django_db_modify_db_settings(django_db_modify_db_settings_parallel_suffix):
    """Keep SQLite's test database in a file, so that a server and other processes can share it."""
    from django.conf import settings

    database = settings.DATABASES["default"]
    if database["ENGINE"].endswith("sqlite3"):
        database["TEST"]["NAME"] = str(settings.DATA_DIR / "test.sqlite3")


@pytest.fixture(scope="session", autouse=True)
def _flush_past_the_triggers():
    """A transactional test ends by emptying every table, which the record's triggers refuse."""
    from django.core.cache import cache
    from django.core.management.commands.flush import Command

    from tests.support.triggers import lifted

    @lifted()
    def flush(command, handle=Command.handle, **options):
        handle(command, **options)
        cache.clear()  # Its table has no model, so Django passes it by.

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Command, "handle", flush)
        yield


@pytest.fixture(autouse=True)
def _fresh_cache():
    from django.core.cache import caches

    caches["local"].clear()


@pytest.fixture(autouse=True)
def _quick_clients(settings):
    """Each test client would index every static file. Tests of those use the real server."""
    settings.MIDDLEWARE = [each for each in settings.MIDDLEWARE if "servestatic" not in each]


@pytest.fixture(autouse=True)
def _no_leftover_loop(request):
    """Playwright leaves its loop marked as running here, and then no async view can be called."""
    loop = asyncio._get_running_loop()
    if "chromium" not in request.fixturenames:
        asyncio._set_running_loop(None)
    yield
    if loop:
        asyncio._set_running_loop(loop)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "chromium" in item.fixturenames:
            item.add_marker(pytest.mark.browser)
        if item.get_closest_marker("browser") or item.get_closest_marker("embedded"):
            item.add_marker(pytest.mark.slow)


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    skipped = reporter.stats.get("skipped") if reporter else None
    if skipped:
        reporter.write_line("")
        reporter.write_sep("!", f"{len(skipped)} TESTS DID NOT RUN", red=True, bold=True)
        if os.environ.get("CI"):
            session.exitstatus = pytest.ExitCode.TESTS_FAILED
