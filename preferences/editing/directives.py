"""Sets many directives at once, as an import does."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db import transaction

from preferences import keys as known_keys
from preferences.accounts import access
from preferences.base.prepared import PreparedRows
from preferences.errors import Conflict
from preferences.ledger.journal import Journal
from preferences.models import Action, Actor, Chairman, Preference, Source, ValueType, Venture
from preferences.store import check_owner, same
from preferences.validation import checked_value


@dataclass(frozen=True)
class Directive:
    """A value for `set_directives`. Check it before the transaction, so that no writer waits."""

    key: str
    venture: Venture | None
    value: Any
    value_type: ValueType

    @classmethod
    def checked(cls, key: str, venture: Venture | None, value: object) -> "Directive":
        return cls(key, venture, *checked_value(key, value, for_venture=venture is not None))


def set_directives(
    *, chairman: Chairman, directives: Sequence[Directive], version: int, by: Actor
) -> None:
    """What `store.set_preference` does for each in turn, but in bulk. A refusal is raised.

    `version` is that of the preferences which the person saw.
    """
    access.require_chairman(by.writer(), chairman)
    # On SQLite every other writer waits for the transaction, so the work is done before it.
    journal, write = _planned(Chairman.objects.get(pk=chairman.pk), directives, by)
    with transaction.atomic():
        chairman = chairman.lock()
        if chairman.preferences_version != version:
            raise Conflict("Your preferences changed after that preview. Import the file again.")
        if journal.is_overtaken(chairman):
            _, write = _planned(chairman, directives, by)
        write()


def _planned(
    chairman: Chairman, directives: Sequence[Directive], by: Actor
) -> tuple[Journal, Callable[[], None]]:
    stored: defaultdict[str, dict[UUID | None, Preference]] = defaultdict(dict)
    for row in chairman.preferences.all():
        stored[row.preference_key][row.venture_id] = row
    journal = Journal(chairman, by)
    written: dict[UUID, Preference] = {}
    cleared = []
    for directive in directives:
        venture = directive.venture
        check_owner(chairman, venture)
        scopes = stored[directive.key]
        scope = venture.pk if venture else None
        old = scopes.get(scope)
        before = (old.preference_value, old.source) if old else (None, "")
        after = (directive.value, Source.DIRECTIVE)
        if old and same(before, after):
            continue
        row = old or Preference(chairman=chairman, venture=venture, preference_key=directive.key)
        row.preference_value, row.source = after
        row.value_type = directive.value_type
        scopes[scope] = written[row.pk] = row
        journal.note(row, Action.SET, before, after)
        if venture is None:
            for suggestion in [row for row in scopes.values() if row.source == Source.INFERRED]:
                suggested = (suggestion.preference_value, suggestion.source)
                journal.note(suggestion, Action.CLEARED, suggested, (None, ""))
                cleared.append(scopes.pop(suggestion.venture_id).pk)

    journal.seal()
    changing = ["preference_value", "value_type", "source", "updated_at"]
    rows = PreparedRows(Preference, written.values(), update_fields=changing)
    known = filter(None, (known_keys.find(row.preference_key) for row in written.values()))
    follow_ups = dict.fromkeys(key.after_change for key in known if key.after_change)

    def write() -> None:
        chairman.preferences.filter(pk__in=cleared).delete()
        rows.insert()
        journal.save()
        for after_change in follow_ups:
            after_change(chairman)

    return journal, write
