from argparse import ArgumentParser
from typing import Any

from board.sessions import privacy
from preferences.accounts import services as accounts
from preferences.base.command import BoardroomCommand
from preferences.base.text import clean_line
from preferences.errors import Missing, Refused
from preferences.models import Actor


class Command(BoardroomCommand):
    help = "Print one person's conversations as JSON, or erase them."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("action", choices=["export", "erase"])
        parser.add_argument("name", metavar="NAME", help="the account, which may be deactivated")
        parser.add_argument("--yes", action="store_true", help="confirm the erasing")

    def handle(self, *, action: str, name: str, yes: bool, **options: Any) -> None:
        user = accounts.find_account(name)
        if user is None:
            raise Missing(f"There is no account called “{clean_line(name)}”.")
        if action == "export":
            self.write_json(privacy.export_conversations(user))
        elif yes:
            self.stdout.write(f"Erased {privacy.erase_conversations(by=Actor(user))} session(s).")
        else:
            count = privacy.held_by(user).count()
            raise Refused(f"This erases {count} session(s) of {user} for good. Add --yes.")
