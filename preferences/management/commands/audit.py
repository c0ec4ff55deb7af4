import sys
from argparse import ArgumentParser, Namespace
from contextlib import nullcontext
from datetime import datetime
from typing import Any

from django.db.models import QuerySet

from preferences import keys
from preferences.accounts import access
from preferences.audit import past, tables
from preferences.audit.exceptions import OPEN, Ground, find_exceptions
from preferences.audit.status import ExceptionStatus
from preferences.base.command import migrate_if_needed
from preferences.base.text import clean_line, clean_text
from preferences.chains.chain import Report
from preferences.chains.offline import kept_outside, verify_export
from preferences.errors import Refused
from preferences.ledger import signing
from preferences.ledger.export import write_export
from preferences.ledger.verify import verify_database
from preferences.management.actions import (
    ActionsCommand,
    AddAction,
    as_json,
    table,
    when_used,
)
from preferences.management.files import add_output_arguments, format_of, opened, write_file
from preferences.management.filters import add_filter_options, filters_from
from preferences.management.names import named_user
from preferences.models import Chairman

api = when_used("preferences.audit.api")


class Command(ActionsCommand):
    help = "Export and verify the ledger, and list the exceptions."
    migrates = False  # An export verifies with no database.

    def add_actions(self, add: AddAction) -> None:
        add("export", "write the signed ledger").add_argument("file", metavar="FILE")
        self._add_verify(add("verify", "exit 0 only if all is intact"))
        add("key", "print the fingerprint of this installation's key").add_argument(
            "--replace", action="store_true", help="go on with another key, if it is lost for good"
        )
        exceptions = add("exceptions", "print the exceptions report, or write it to FILE")
        add_output_arguments(exceptions)
        add_filter_options(exceptions)
        exceptions.add_argument("--ground", choices=Ground.values)
        exceptions.add_argument("--status", choices=[OPEN, *ExceptionStatus.values])
        then = add("preferences", "print the preferences in force at a past moment")
        then.add_argument("at", metavar="MOMENT", help="such as 2027-01-31T09:30")

    def _add_verify(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", metavar="FILE", nargs="?", help="the database if left out")
        parser.add_argument("--since", metavar="EARLIER", help="an export that you kept")
        parser.add_argument(
            "--receipt", action="append", default=[], metavar="HASH", help="from printed minutes"
        )
        parser.add_argument("--key", default="", metavar="FINGERPRINT", help="who must have signed")

    def handle(self, *args: Any, **options: Any) -> None:
        if options["action"] not in ("export", "verify", "key"):
            migrate_if_needed()
            return super().handle(*args, **options)
        if options["venture"]:
            raise Refused("A ledger covers all of a chairman's ventures. Leave out --venture.")
        self.options = Namespace(**options)
        getattr(self, f"do_{options['action']}")(self.options)
        return None

    def _chairmen(self) -> QuerySet[Chairman]:
        """Whoever runs a command holds the database, so with no --user it is everyone's."""
        migrate_if_needed()
        name = self.options.user
        return access.chairmen_on_record(named_user(name)) if name else access.all_chairmen()

    def do_export(self, options: Namespace) -> None:
        chairmen = self._chairmen()
        count = write_file(options.file, lambda file: write_export(file, chairmen))
        if options.file != "-":
            key = signing.fingerprint()
            self.reply(
                lambda: {"entries": count, "fingerprint": key},
                f"Wrote {_entries(count)} to {clean_line(options.file)}.\nKey fingerprint: {key}",
            )

    def do_key(self, options: Namespace) -> None:
        migrate_if_needed()
        if options.replace:
            signing.replace_lost_key()
        key = signing.fingerprint()
        self.reply(lambda: {"public_key": signing.public_key().hex(), "fingerprint": key}, key)

    def do_verify(self, options: Namespace) -> None:
        with opened(options.since) if options.since else nullcontext() as since:
            outside = kept_outside(since=since, receipts=options.receipt, key=options.key)
        if options.file is not None:
            with opened(options.file) as file:
                report = verify_export(file, outside)
        else:
            report = verify_database(self._chairmen(), outside)
        if options.json:
            self.write_json(as_json(api.ReportOut, report))
        else:
            self.stdout.write(_in_words(report))
        if not report.intact:
            sys.exit(1)

    def do_exceptions(self, options: Namespace) -> None:
        filters = filters_from(options, self.venture)
        found = find_exceptions(self.user, filters, ground=options.ground, status=options.status)
        if options.file != "-" or options.format:
            kind = format_of(options.file, options.format)
            write_file(options.file, lambda file: tables.write_exceptions(file, kind, found))
        elif options.json:
            self.write_json([api.exception_reply(flagged) for flagged in found])
        else:
            rows = []
            for flagged in found:
                decision = flagged.decision
                about = decision.chairman.day_of(decision.created_at), decision, flagged.status
                rows += [(*about, reason.ground, reason.sentence) for reason in flagged.reasons]
            self.stdout.write(table(rows, "No exceptions."))

    def do_preferences(self, options: Namespace) -> None:
        try:
            moment = datetime.fromisoformat(options.at)
        except ValueError:
            raise Refused("Write the moment as 2027-01-31 or 2027-01-31T09:30.") from None
        moment = moment.replace(tzinfo=moment.tzinfo or self.user.zone)
        venture_id = self.venture.pk if self.venture else None
        chairman, _ = access.record_scope(self.user, None, venture_id)
        found = past.Timeline(chairman).at(moment, venture_id)
        rows = (
            (row.key, keys.show_value(row.key, row.value, chairman.notation), row.scope)
            for row in found
        )
        self.reply(
            lambda: {row.key: as_json(api.SettingOut, row) for row in found},
            table(rows, "Nothing was set."),
        )


def _entries(count: int) -> str:
    return f"{count:,} {'entry' if count == 1 else 'entries'}"


def _in_words(report: Report) -> str:
    lines = [f"Intact: {_entries(report.entries)}." if report.intact else "NOT INTACT."]
    lines += [f"  {fault.sentence}" for fault in report.faults]
    if report.fingerprint:
        lines.append(f"Key fingerprint: {report.fingerprint}")
    if report.intact:
        lines += ["Proved:", *(f"  {sentence}" for sentence in report.proved)]
        lines += ["Not proved:", *(f"  {sentence}" for sentence in report.not_proved)]
    lines += [f"Warning: {warning}" for warning in report.warnings]
    return "\n".join(map(clean_text, lines))
