"""The `boardroom` command."""

import ast
import atexit
import gc
import io
import os
import sys
from importlib.metadata import version
from importlib.resources import files

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands

OWN_APPS = ("board", "config.operations", "coordinator", "preferences")


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    # Or pydantic would read every installed package's metadata, to look for plugins.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    arguments = sys.argv[1:]
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A terminal's encoding may lack a letter, and a pipe or a log would hold lines back.
        sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
    # What the start loads lives for ever, so the collector need not walk it, now or at exit.
    gc.disable()
    try:
        django.setup()
    except ImproperlyConfigured as error:
        sys.exit(f"Error: {error}")
    gc.freeze()
    gc.enable()
    gc.set_threshold(20_000)  # A command goes on to load more.
    atexit.register(gc.freeze)

    if arguments in ([], ["help"], ["--help"], ["-h"]):
        print(_overview())
    elif arguments == ["--version"]:
        print(version("boardroom"))
    elif arguments[0] == "runserver":
        sys.exit("Error: Django's runserver has no sockets. Use `boardroom serve`.")
    else:
        # Commands are typed with hyphens, which a module's name cannot hold.
        position = 1 if arguments[0] == "help" else 0
        if arguments[position].replace("-", "_") in get_commands():
            arguments[position] = arguments[position].replace("-", "_")
        execute_from_command_line(["boardroom", *arguments])


def summary_of(app: str, name: str) -> str:
    """A command's `help`, from its source. To import every command is to load the whole product."""
    module = ast.parse((files(f"{app}.management.commands") / f"{name}.py").read_bytes())
    return next(
        str(ast.literal_eval(line.value))
        for command in module.body
        if isinstance(command, ast.ClassDef) and command.name == "Command"
        for line in command.body
        if isinstance(line, ast.Assign) and ast.unparse(line.targets[0]) == "help"
    )


def _overview() -> str:
    lines = [
        f"  {name.replace('_', '-'):<13} {summary_of(app, name)}"
        for name, app in sorted(get_commands().items())
        if app in OWN_APPS
    ]
    more = "`boardroom help COMMAND` lists a command's options. Django's own commands work too."
    return "\n".join(["Usage: boardroom COMMAND [OPTIONS]", "", *lines, "", more])
