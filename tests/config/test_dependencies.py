"""A package that is imported is declared, and not left to come with another."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
SOURCE = ["board", "config", "coordinator", "preferences"]


def normalised(requirement):
    return re.match(r"[\w.-]+", requirement)[0].lower().replace("_", "-")


def imported_by(folder):
    for path in (ROOT / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module.partition(".")[0]


@pytest.mark.parametrize(
    ("folders", "extra"),
    [(SOURCE, []), (["tests"], PROJECT["optional-dependencies"]["dev"])],
    ids=["source", "tests"],
)
def test_every_imported_package_is_declared(folders, extra):
    declared = set(map(normalised, PROJECT["dependencies"] + extra))
    providers = packages_distributions()
    imported = {name for folder in folders for name in imported_by(folder)}
    imported -= {*sys.stdlib_module_names, *SOURCE, "benchmarks", "tests"}

    undeclared = [
        name for name in imported if declared.isdisjoint(map(normalised, providers.get(name, [])))
    ]

    assert sorted(undeclared) == []
