from argparse import ArgumentParser
from typing import Any

from preferences.accounts import links
from preferences.base.command import BoardroomCommand
from preferences.management.names import named_user


class Command(BoardroomCommand):
    help = "Print a link that signs a person in once, within an hour, for a forgotten password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", metavar="NAME", help="the account's name")

    def handle(self, *, name: str, **options: Any) -> None:
        self.stdout.write(links.sign_in_link(user=named_user(name)))
