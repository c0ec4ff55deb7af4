from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings

from config.operations.backup.writing import may_replace, write_backup
from preferences.base.command import BoardroomCommand, migrate_if_new
from preferences.errors import Conflict
from preferences.models import User


class Command(BoardroomCommand):
    help = "Write the database, the uploads and the keys to one file. The server can keep running."
    migrates = False  # A backup made before an upgrade must hold the data as it stands.

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path, help="an earlier backup is replaced")

    def handle(self, *, file: Path, **options: Any) -> None:
        if file.exists() and not may_replace(file):
            raise Conflict(f"{file} exists and is not a backup. Choose another name.")
        migrate_if_new()
        if not User.objects.exists():
            empty = f"The installation at {settings.DATA_DIR} has no account"
            advice = "Check BOARDROOM_DATA_DIR and DATABASE_URL."
            if file.exists():
                raise Conflict(f"{empty}, so {file} is kept. {advice}")
            self.stderr.write(f"Warning: {empty}. {advice}")
        written = write_backup(file)
        for name in written.lost:
            self.stderr.write(f"Warning: {name} is not in the data folder, so it is left out.")
        self.stdout.write(f"Wrote {written.manifest.summary()} to {file}. Keep it private.")
