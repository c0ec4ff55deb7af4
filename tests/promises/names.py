"""Every public name outside the API, a line each, and what a new list of them would break."""

import argparse
import dataclasses
import enum
import inspect
import re
from pathlib import Path
from pkgutil import resolve_name

from django.core.management import BaseCommand, get_commands, load_command_class

from config.cli import OWN_APPS

ROOT = Path(__file__).parents[2]


def public_names():
    return sorted({*_commands(), *_settings(), *_python()})


def breaks(old, new):
    gone = [f"{line} is gone" for line in old if line not in new and " requires " not in line]
    return gone + [
        line for line in new if line not in old and line.partition(" requires ")[0] in old
    ]


def _commands():
    stock = BaseCommand().create_parser("boardroom", "any")._option_string_actions
    for name, app in get_commands().items():
        if app in OWN_APPS:
            parser = load_command_class(app, name).create_parser("boardroom", name)
            yield from _arguments(parser, f"boardroom {name.replace('_', '-')}", stock)


def _arguments(parser, command, stock):
    yield command
    yield from (f"{command} requires {each.dest}" for each in parser._actions if each.required)
    positionals = (each.dest for each in parser._actions if not each.option_strings)
    yield from (f"{command} <{name}> at {place}" for place, name in enumerate(positionals))
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for word, inner in action.choices.items():
                yield from _arguments(inner, f"{command} {word}", stock)
        elif not set(action.option_strings) & set(stock):
            for flag in action.option_strings or [f"<{action.dest}>"]:
                yield f"{command} {flag}"
                if action.default:
                    yield f"{command} {flag} is {action.default} by default"
                yield from (f"{command} {flag} {choice}" for choice in action.choices or ())


def _settings():
    """`test_docs` holds this table to the code."""
    for cell in re.findall(r"^\| (`[^|]+)\|", (ROOT / "docs/settings.md").read_text(), re.M):
        yield from (f"setting {name}" for name in re.findall(r"`([^`]+)`", cell))


def _python():
    page = (ROOT / "docs/compatibility.md").read_text()
    for module, cell in re.findall(r"^\| `([a-z_.]+)` \| (`[^|]+)\|$", page, re.M):
        for name in re.findall(r"`(\w+)`", cell):
            yield from _members(f"{module}.{name}", resolve_name(f"{module}:{name}"))


def _members(name, thing):
    yield name
    if inspect.isclass(thing):
        for member, value in vars(thing).items():
            if member[0] != "_" and (inspect.isfunction(value) or isinstance(value, property)):
                yield from _members(f"{name}.{member}", value)
    if isinstance(thing, enum.EnumType):
        yield from (f"{name}.{each.name} = {each.value}" for each in thing)
    elif inspect.isfunction(thing) or dataclasses.is_dataclass(thing):
        for place, each in enumerate(inspect.signature(thing).parameters.values()):
            if each.default is each.empty:
                yield f"{name} requires {each.name}"
            yield f"{name}({each.name}{'' if each.kind is each.KEYWORD_ONLY else f' at {place}'})"
