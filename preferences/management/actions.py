"""A command with several actions, such as `preferences set` and `preferences get`."""

from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Callable, Iterable, Sequence
from datetime import date
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any
from uuid import UUID

from django.utils.functional import SimpleLazyObject

from preferences.accounts import access
from preferences.base.command import (
    BoardroomCommand,
    add_json_option,
    add_user_option,
    add_venture_option,
)
from preferences.base.text import clean_line
from preferences.errors import Refused
from preferences.management.names import named_user, named_venture, only_venture
from preferences.models import Actor, Chairman, Venture

if TYPE_CHECKING:
    from ninja import Schema

AddAction = Callable[[str, str], ArgumentParser]


class ActionsCommand(BoardroomCommand):
    """Runs the method `do_ACTION`. `--user`, `--venture` and `--json` go before or after it."""

    def add_actions(self, add: AddAction) -> None:
        raise NotImplementedError

    def add_arguments(self, parser: ArgumentParser) -> None:
        after = ArgumentParser(add_help=False, argument_default=SUPPRESS)
        for target in (parser, after):
            for add_option in (add_user_option, add_venture_option, add_json_option):
                add_option(target)
        actions = parser.add_subparsers(dest="action", required=True)
        self.add_actions(
            lambda name, text: actions.add_parser(
                name, help=text, description=text, parents=[after]
            )
        )

    def handle(self, *args: Any, **options: Any) -> None:
        self.options = Namespace(**options)
        self.user = named_user(options["user"])
        self.actor = Actor(self.user)
        self.venture = named_venture(self.user, options["venture"])
        getattr(self, f"do_{options['action']}")(self.options)

    @property
    def chairman(self) -> Chairman:
        return access.own_scope(self.user, self.venture.pk if self.venture else None)[0]

    def own_venture(self) -> Venture:
        venture = self.venture or only_venture(self.user)
        if venture is None:
            raise Refused("Say which venture with --venture NAME.")
        return access.owned_venture(self.user, venture.pk)

    def reply(self, data: Callable[[], object], text: str) -> None:
        """`data` is called only for --json, so that plain text need load no schema."""
        if self.options.json:
            self.write_json(data())
        else:
            self.stdout.write(text)


def when_used(module: str) -> Any:
    """For a module of schemas, which takes longer to load than most commands take to run."""
    return SimpleLazyObject(partial(import_module, module))


def as_json(schema: "type[Schema]", value: object) -> dict[str, Any]:
    return schema.from_orm(value).dict()


def as_json_list(schema: "type[Schema]", values: Iterable[object]) -> list[dict[str, Any]]:
    return [as_json(schema, value) for value in values]


def an_id(text: str) -> UUID:
    try:
        return UUID(text)
    except ValueError:
        raise Refused(f"“{clean_line(text)}” is not an id.") from None


def a_date(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise Refused(f"“{clean_line(text)}” is not a date such as 2027-01-31.") from None


def table(rows: Iterable[Sequence[object]], empty: str = "") -> str:
    cells = [[clean_line(str(cell)) for cell in row] for row in rows]
    widths = [min(max(map(len, column)), 44) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells) or empty
