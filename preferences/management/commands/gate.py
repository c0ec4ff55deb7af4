import sys
from argparse import ArgumentParser
from typing import Any

from preferences import checks
from preferences.accounts import access
from preferences.base.command import (
    BoardroomCommand,
    add_json_option,
    add_user_option,
    add_venture_option,
)
from preferences.base.text import clean_line
from preferences.gate import Status, Verdict
from preferences.management.files import read_file
from preferences.management.names import named_user, named_venture, only_venture


class Command(BoardroomCommand):
    help = "Check a spreadsheet of proposals, one a row. Exit 0 if all pass, else 3."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", help="CSV, XLSX or JSON; - for standard input")
        parser.add_argument("--sheet", default="", metavar="NAME", help="of a workbook")
        parser.add_argument(
            "--encoding", default="", metavar="NAME", help="of a text file, such as cp1250"
        )
        for add_option in (add_user_option, add_venture_option, add_json_option):
            add_option(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        user = named_user(options["user"])
        venture = named_venture(user, options["venture"]) or only_venture(user)
        chairman, venture = access.gate_scope(user, venture.pk if venture else None)
        standing = checks.standing(chairman=chairman, venture=venture, viewer=user)
        checked = standing.check_file(
            read_file(options["file"]), options["sheet"], options["encoding"]
        )
        passed = sum(row.result.verdict is Verdict.PASS for row in checked.rows)
        for warning in checked.warnings:
            self.stderr.write(warning)
        if options["json"]:
            self.write_json([row.as_json() for row in checked.rows])
        else:
            for row in checked.rows:
                self.stdout.write(f"{row.result.verdict:<11} {row.title}")
                for finding in row.result.findings:
                    if finding.status is not Status.OK:
                        self.stdout.write(f"{'':<13} {clean_line(finding.sentence)}")
            scope = f"for {venture}" if venture else "under the global limits alone"
            self.stdout.write(f"{passed:,} of {len(checked.rows):,} pass, {scope}.")
            if not standing.limits:
                self.stdout.write("No limit is set. See `boardroom preferences keys`.")
        if passed < len(checked.rows):
            sys.exit(3)
