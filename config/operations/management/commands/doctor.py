import sys
from argparse import ArgumentParser
from dataclasses import asdict
from typing import Any

from config.operations.doctor import Health, examine
from preferences.base.command import BoardroomCommand, add_json_option


class Command(BoardroomCommand):
    help = "Check this installation, and say what to fix. Exit 1 if a check fails."
    migrates = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--ask-model",
            action="store_true",
            help="ask the model one small question, which may cost tokens or start a download",
        )
        add_json_option(parser)

    def handle(self, *, ask_model: bool, json: bool, **options: Any) -> None:
        found = []
        for each in examine(ask_model=ask_model):
            found.append(each)
            if not json:
                self.stdout.write(f"{each.status:<8} {each.check:<12} {each.detail}")
        healthy = all(each.status != Health.FAILED for each in found)
        if json:
            self.write_json({"success": healthy, "checks": [asdict(each) for each in found]})
        if not healthy:
            sys.exit(1)
