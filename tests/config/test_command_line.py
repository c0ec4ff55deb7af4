"""A mistake at the command line gets one line, and never a traceback."""

import os
import socket
import subprocess
import sys

import pytest
from django.core.management import CommandError, call_command

from tests.support.server import MANAGE, boardroom, migrated_data_folder

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["login-link"], "required: NAME. See `boardroom help login-link`."),
        (["coordinator", "get", "--category", "x"], "invalid choice: 'x'"),
        (["runserver"], "Use `boardroom serve`."),
    ],
)
def test_wrong_arguments_get_one_line(tmp_path, arguments, words):
    result = boardroom(*arguments, env=migrated_data_folder(tmp_path))

    (line,) = result.stderr.splitlines()
    assert result.returncode != 0
    assert words in line


def test_a_letter_that_the_terminal_lacks_is_escaped(tmp_path):
    env = migrated_data_folder(tmp_path) | {"PYTHONIOENCODING": "ascii"}

    assert r"Caf\xe9" in boardroom("ventures", "create", "Café", env=env).stdout


def test_a_database_that_does_not_answer_is_named_with_the_cause(tmp_path):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        url = f"postgresql://ada:hunter2@127.0.0.1:{unheard.getsockname()[1]}/board"
        result = boardroom(
            "token", "ada", env=migrated_data_folder(tmp_path) | {"DATABASE_URL": url}
        )

    (line,) = result.stderr.splitlines()
    assert "Connection refused" in line
    assert "hunter2" not in line


def test_a_reader_that_leaves_early_causes_no_traceback(tmp_path):
    reading, writing = os.pipe()
    os.close(reading)
    env = os.environ | migrated_data_folder(tmp_path)

    with os.fdopen(writing) as gone:
        command = [sys.executable, MANAGE, "doctor"]
        result = subprocess.run(command, env=env, stdout=gone, stderr=subprocess.PIPE, text=True)

    assert (result.returncode, result.stderr) == (141, "")


def test_an_empty_name_gets_nobodys_sign_in_link(chairman):
    with pytest.raises(CommandError, match="no active account"):
        call_command("login_link", "")
