from argparse import Namespace
from typing import Any

from preferences import keys, store
from preferences.accounts import access
from preferences.audit.replay import Replay
from preferences.editing import transfer
from preferences.errors import Missing, Refused
from preferences.management.actions import (
    ActionsCommand,
    AddAction,
    an_id,
    as_json,
    as_json_list,
    table,
    when_used,
)
from preferences.management.files import add_output_arguments, format_of, read_file, write_file
from preferences.models import Preference, Source, ValueType
from preferences.validation import check_key, read_value

schemas = when_used("preferences.editing.schemas")
api = when_used("preferences.editing.api")
audit_api = when_used("preferences.audit.api")
transfer_api = when_used("preferences.editing.transfer_api")


class Command(ActionsCommand):
    help = "Set, read, import and export limits and other preferences, and replay a change."

    def add_actions(self, add: AddAction) -> None:
        setter = add("set", "set a value, globally or for --venture")
        setter.add_argument("key", metavar="KEY")
        setter.add_argument("value", metavar="VALUE", help="such as 15%%, 5k, yes, or JSON")
        setter.add_argument("--type", metavar="|".join(ValueType.values))
        setter.add_argument("--source", choices=Source.values, default=Source.DIRECTIVE.value)
        for name, text in (
            ("get", "print the value in force"),
            ("delete", "delete at exactly this scope"),
            ("confirm", "make an inferred value a directive"),
            ("dismiss", "drop an inferred value for good"),
        ):
            add(name, text).add_argument("key", metavar="KEY")
        add("list", "print every value in force")
        add("keys", "print the known keys")
        add("history", "print changes, newest first").add_argument("key", metavar="KEY", nargs="?")
        add("revert", "put back what stood before a change").add_argument("id", metavar="ID")
        importer = add("import", "apply a CSV, XLSX or JSON file, all or nothing")
        importer.add_argument("file", metavar="FILE")
        importer.add_argument("--dry-run", action="store_true", help="only show what would change")
        importer.add_argument("--sheet", default="", metavar="NAME", help="of a workbook")
        importer.add_argument(
            "--encoding", default="", metavar="NAME", help="of a text file, such as cp1250"
        )
        add_output_arguments(add("export", "write every preference as CSV, XLSX or JSON"))
        add("replay", "print the past verdicts that other limits would flip").add_argument(
            "changes", nargs="*", metavar="KEY=VALUE", help="KEY= takes the limit away"
        )

    def do_set(self, options: Namespace) -> None:
        value = read_value(options.key, options.value, self.chairman.notation, options.type)
        result = store.set_preference(
            **self._slot(),
            value=value,
            value_type=options.type,
            source=options.source,
            by=self.actor,
        )
        self._written(result, "")

    def do_get(self, options: Namespace) -> None:
        check_key(options.key)
        found = store.get_preference(**self._slot())
        if found is None:
            raise Missing(f"{options.key} is not set.")
        self.reply(lambda: as_json(schemas.ResolvedOut, found), table([self._row(found)[1:]]))

    def do_list(self, options: Namespace) -> None:
        found = store.get_preferences(chairman=self.chairman, venture=self.venture)
        self.reply(
            lambda: {
                key: as_json(schemas.ResolvedOut, resolved) for key, resolved in found.items()
            },
            table(map(self._row, found.values()), "Nothing is set. See `preferences keys`."),
        )

    def do_delete(self, options: Namespace) -> None:
        self._written(
            store.delete_preference(**self._slot(), by=self.actor), f"Deleted {options.key}."
        )

    def do_confirm(self, options: Namespace) -> None:
        self._written(store.confirm_preference(**self._slot(), by=self.actor), "")

    def do_dismiss(self, options: Namespace) -> None:
        self._written(
            store.dismiss_preference(**self._slot(), by=self.actor), f"Dismissed {options.key}."
        )

    def do_keys(self, options: Namespace) -> None:
        known = keys.known_keys()
        rows = ((key.key, key.unit or key.control.value_type, key.label) for key in known)
        self.reply(lambda: as_json_list(api.KnownKeyOut, known), table(rows))

    def do_history(self, options: Namespace) -> None:
        changes = store.history(chairman=self.chairman, key=options.key, venture=self.venture)
        rows = (
            (
                change.pk,
                f"{change.created_at:%Y-%m-%d %H:%M} UTC",
                change.by or "the system",
                change.preference_key,
                change.venture or "global",
                f"{change.before_text} -> {change.after_text}",
            )
            for change in changes
        )
        self.reply(
            lambda: as_json_list(schemas.ChangeOut, changes), table(rows, "Nothing has changed.")
        )

    def do_revert(self, options: Namespace) -> None:
        change = access.change_for(self.user, an_id(options.id))
        self._written(
            store.revert_change(change=change, by=self.actor),
            f"{change.preference_key} is not set.",
        )

    def do_import(self, options: Namespace) -> None:
        chairman = self.chairman
        data = read_file(options.file)
        preview = transfer.preview_import(
            chairman=chairman,
            data=data,
            venture=self.venture,
            sheet=options.sheet,
            encoding=options.encoding,
        )
        if not options.dry_run:
            transfer.apply_import(writes=preview.writes, version=preview.version, by=self.actor)
        for warning in preview.warnings:
            self.stderr.write(warning)
        rows = (
            (
                step.action,
                step.key,
                step.venture or "global",
                f"{step.before_text} -> {step.text}" if step.action == "change" else step.text,
            )
            for step in preview.steps
        )
        verb = "Would change" if options.dry_run else "Changed"
        self.reply(
            lambda: as_json(
                transfer_api.ImportOut,
                transfer_api.import_reply(preview, applied=not options.dry_run),
            ),
            f"{table(rows)}\n{verb} {len(preview.writes):,} of {len(preview.steps):,}.".strip(),
        )

    def do_export(self, options: Namespace) -> None:
        chairman = self.chairman
        kind = format_of(options.file, options.format, as_json=options.json)
        write_file(
            options.file, lambda out: transfer.write_preferences(out, kind, chairman, self.venture)
        )

    def do_replay(self, options: Namespace) -> None:
        venture_id = self.venture.pk if self.venture else None
        chairman, venture = access.record_scope(self.user, None, venture_id)
        changes = {}
        for key, equals, text in (change.partition("=") for change in options.changes):
            if not equals:
                raise Refused("Give each change as KEY=VALUE, such as budget.max_one_off=5k.")
            changes[key] = read_value(key, text, chairman.notation) if text else None
        replay = Replay(chairman=chairman, changes=changes, venture=venture)
        if options.json:
            self.write_json(
                as_json(audit_api.ReplayOut, {"flips": list(replay), "checked": replay.checked})
            )
            return
        flips = 0
        for flip in replay:
            flips += 1
            self.stdout.write(f"{flip.decision_id}  {flip.was} -> {flip.now}  {flip.title}")
        self.stdout.write(f"{flips:,} of {replay.checked:,} verdicts would flip.")

    def _slot(self) -> dict[str, Any]:
        return {"chairman": self.chairman, "venture": self.venture, "key": self.options.key}

    def _row(self, found: store.Resolved) -> tuple[str, ...]:
        value = keys.show_value(found.key, found.value, self.user.chairman.notation)
        return found.key, value, found.scope, found.source

    def _written(self, result: store.Result[Preference], otherwise: str) -> None:
        row = result.unwrap()
        self.reply(lambda: as_json(schemas.WrittenOut, result), row.sentence if row else otherwise)
        if result.warning:
            self.stderr.write(result.warning)
