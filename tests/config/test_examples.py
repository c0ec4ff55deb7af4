"""The manual's examples work as they are written.

A page's `sh`, `console` and `python` blocks run in order, in one shell, on a new installation.
A `console` block must also print what it shows. `<!-- Not run: why -->` exempts the next block.
"""

import os
import re
import shlex
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path

import pytest

from tests.support.server import MANAGE, Server, migrated_data_folder

ADDRESS = "http://127.0.0.1:8000"
BLOCK = re.compile(r"(<!-- Not run: .+? -->\s+)?^```(sh|console|python)\n(.*?)^```$", re.M | re.S)


def examples(page):
    return [(kind, code) for exempt, kind, code in BLOCK.findall(page.read_text()) if not exempt]


def as_shell(kind, code):
    if kind == "python":
        return f"boardroom shell --no-imports --verbosity 0 --command {shlex.quote(code)}\n"
    if kind == "console":
        # A failed verdict is a non-zero exit, so here the output is what is checked.
        steps = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", code, re.M)
        return "".join(
            f"diff <(printf %s {shlex.quote(shown)}) <({command})\n" for command, shown in steps
        )
    return code


@pytest.fixture
def run(claude, tmp_path):
    tools, work = tmp_path / "tools", tmp_path / "work"
    tools.mkdir()
    work.mkdir()
    (tools / ".curlrc").write_text('fail-with-body\nnoproxy = "*"\n')
    (tools / "boardroom").write_text(f'#!/bin/sh\nexec "{sys.executable}" "{MANAGE}" "$@"\n')
    (tools / "boardroom").chmod(0o755)
    env = migrated_data_folder(tmp_path / "data") | claude.env
    path = os.pathsep.join([str(tools), str(Path(sys.executable).parent), os.environ["PATH"]])

    def run_blocks(blocks):
        script = "".join(as_shell(*block) for block in blocks)
        with Server(env) if ADDRESS in script else nullcontext() as server:
            script = script.replace(ADDRESS, server.url) if server else script
            return subprocess.run(
                ["bash", "-exo", "pipefail", "-c", script],
                cwd=work,
                env=os.environ | env | {"PATH": path, "CURL_HOME": str(tools)},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                timeout=300,
            )

    return run_blocks


@pytest.mark.parametrize(
    "page",
    [page for page in sorted((MANAGE.parent / "docs").glob("*.md")) if examples(page)],
    ids=lambda page: page.stem,
)
@pytest.mark.slow
def test_a_pages_examples_work(page, run):
    done = run(examples(page))

    assert done.returncode == 0, f"{done.stdout[-2000:]}\n{done.stderr[-2000:]}"


@pytest.mark.parametrize(
    "block",
    [("sh", "false | cat\ntrue\n"), ("console", "$ echo one\ntwo\n"), ("python", "1 / 0\n")],
    ids=lambda block: block[0],
)
def test_a_broken_example_is_noticed(block, run):
    assert run([block]).returncode != 0
