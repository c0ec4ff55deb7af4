"""A command loads only what it uses."""

import re

import pytest
from django.core.management import get_commands, load_command_class

from config.cli import OWN_APPS, summary_of
from preferences.base import releases
from tests.support.server import boardroom, migrated_data_folder


def test_the_overview_gives_each_commands_own_help():
    for name, app in get_commands().items():
        if app in OWN_APPS:
            assert summary_of(app, name) == load_command_class(app, name).help


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        *("--help", "audit verify", "token ada", "ventures list", "preferences list"),
        *("decisions list", "waivers list", "ventures settings", "login-link ada"),
    ],
)
def test_a_quick_command_imports_no_large_package(tmp_path, command):
    env = migrated_data_folder(tmp_path) | {"PYTHONPROFILEIMPORTTIME": "1"}
    boardroom("token", "ada", env=env)

    done = boardroom(*command.split(), env=env)

    imported = set(re.findall(r"\| +(\w+)", done.stderr))
    assert (done.returncode, "django" in imported) == (0, True)
    assert imported.isdisjoint({"anthropic", "mcp", "ninja", "numpy", "openai", "pydantic"})


def test_a_database_that_is_up_to_date_is_known_by_the_names_alone(db):
    recorded = releases.recorded_migrations()

    assert releases.are_this_releases(recorded)
    assert not releases.are_this_releases(recorded[:-1])
    assert not releases.are_this_releases([*recorded, ("board", "9999_of_a_later_release")])
