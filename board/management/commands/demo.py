from argparse import ArgumentParser
from typing import Any

from board.sample import company
from preferences.accounts import links
from preferences.base.command import BoardroomCommand, add_json_option, add_user_option
from preferences.management.names import named_user
from preferences.models import Actor


class Command(BoardroomCommand):
    help = "Make a sample company to explore, apart from your own, and print a link into it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--remove", action="store_true", help="remove it instead")
        add_user_option(parser)
        add_json_option(parser)

    def handle(self, *, user: str | None, remove: bool, json: bool, **options: Any) -> None:
        owner = Actor(named_user(user))
        reply: dict[str, object]
        if remove:
            company.remove_sample(by=owner)
            reply = {"success": True}
            text = "The sample company is removed."
        else:
            account, made = company.open_sample(by=owner)
            link = links.sign_in_link(user=account)
            reply = {"account": account.username, "created": made, "link": link}
            text = (
                f"The sample company is {'ready' if made else 'already there'}. With "
                f"`boardroom serve` running, open it from the home page, or by this link:\n\n"
                f"  {link}\n\nCommands reach it with --user '{account}'."
            )
        if json:
            self.write_json(reply)
        else:
            self.stdout.write(text)
