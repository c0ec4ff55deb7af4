from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings

from config import environment
from config.operations.backup import archive
from config.operations.backup.restoring import restore_backup
from preferences.base.command import BoardroomCommand
from preferences.errors import Conflict
from preferences.ledger.verify import verify_database
from preferences.models import Chairman


class Command(BoardroomCommand):
    help = "Put a backup's database, uploads and keys in place, then verify the ledger."
    migrates = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path, help="one that `backup` wrote")
        parser.add_argument(
            "--overwrite", action="store_true", help="replace the data that is here"
        )

    def handle(self, *, file: Path, overwrite: bool, **options: Any) -> None:
        manifest = restore_backup(file, overwrite=overwrite)
        made = f"{manifest.created_at:%Y-%m-%d %H:%M} UTC"
        self.stdout.write(f"Restored {manifest.summary()}, as they were on {made}.")
        restored = (settings.DATA_DIR / archive.SECRET_KEY).read_text()
        if environment.text("BOARDROOM_SECRET_KEY") not in ("", restored):
            self.stderr.write(
                "Warning: BOARDROOM_SECRET_KEY is not the backup's, so everyone must sign in again."
            )
        report = verify_database(Chairman.objects.all())
        if not report.intact:
            raise Conflict(f"The restored ledger is not intact. {report.faults[0].sentence}")
        self.stdout.write(f"The ledger verifies. Key fingerprint: {report.fingerprint}")
