"""The `boardroom` command."""

import io
import os
import sys
from importlib.metadata import version

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands, load_command_class

OWN_APPS = ("board", "config.operations", "coordinator", "preferences")


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    arguments = sys.argv[1:]
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A terminal's encoding may lack a letter, and a pipe or a log would hold lines back.
        sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
    try:
        django.setup()
    except ImproperlyConfigured as error:
        sys.exit(f"Error: {error}")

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


def _overview() -> str:
    lines = [
        f"  {name.replace('_', '-'):<13} {load_command_class(app, name).help}"
        for name, app in sorted(get_commands().items())
        if app in OWN_APPS
    ]
    more = "`boardroom help COMMAND` lists a command's options. Django's own commands work too."
    return "\n".join(["Usage: boardroom COMMAND [OPTIONS]", "", *lines, "", more])
