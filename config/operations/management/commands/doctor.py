import sys
from argparse import ArgumentParser
from dataclasses import asdict
from typing import Any

from config.operations.doctor import Severity, examine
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
        diagnoses = []
        for diagnosis in examine(ask_model=ask_model):
            diagnoses.append(diagnosis)
            if not json:
                self.stdout.write(f"{diagnosis.status:<8} {diagnosis.check:<12} {diagnosis.detail}")
        healthy = all(diagnosis.status != Severity.FAILED for diagnosis in diagnoses)
        if json:
            self.write_json({"success": healthy, "checks": list(map(asdict, diagnoses))})
        if not healthy:
            sys.exit(1)
