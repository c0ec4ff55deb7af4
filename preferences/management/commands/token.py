from argparse import ArgumentParser
from typing import Any

from preferences.accounts import services as accounts
from preferences.base.command import BoardroomCommand
from preferences.errors import Refused
from preferences.models import Actor, Role, TokenScope


class Command(BoardroomCommand):
    help = "Print a new API token, creating the account if it is new."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", metavar="NAME", help="the account's name")
        parser.add_argument(
            "--role",
            choices=[role.value for role in Role if role is not Role.DIRECTOR],
            help="a new account is a chairman by default; an existing one gains this role",
        )
        parser.add_argument(
            "--scope",
            choices=TokenScope.values,
            default=TokenScope.FULL.value,
            help="what the token reaches; default: full",
        )
        parser.add_argument("--label", default="Command line", help="the token's own name")

    def handle(
        self, *, name: str, role: str | None, scope: str, label: str, **options: Any
    ) -> None:
        user = accounts.find_account(name)
        if user is None:
            first_role = Role(role or Role.CHAIRMAN)
            user = accounts.create_account(name=name, role=first_role)
            self.stderr.write(f"Made a new {first_role}’s account, called {user}.", str)
        elif not user.is_active:
            raise Refused(f"The account {user} is deactivated.")
        elif role:
            accounts.grant_role(user=user, role=Role(role))
        self.stdout.write(accounts.issue_token(name=label, scope=TokenScope(scope), by=Actor(user)))
