"""Importing preferences from a file, all or nothing, and exporting them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import IO, Any, Literal
from uuid import UUID

from django.db.models import F

from preferences import keys, store
from preferences.accounts import access
from preferences.editing.directives import Directive, set_directives
from preferences.errors import BoardroomError, Missing, Refused
from preferences.models import Actor, Chairman, Source, Venture
from preferences.sheets import Format, SheetProblems, write_table
from preferences.sheets.preferences import HEADER, PreferenceLine, read_lines, written_row
from preferences.sheets.tables import visible
from preferences.validation import checked_value

_GLOBAL = ("", "global", "all", "all ventures", "-")


@dataclass(frozen=True)
class Step:
    """What one row of a file would do. The texts are its values as a person would write them."""

    place: str
    key: str
    venture_id: UUID | None
    venture: str | None
    value: Any
    before: Any
    action: Literal["add", "change", "keep"]
    label: str
    text: str
    before_text: str | None


@dataclass(frozen=True)
class Preview:
    """`version` is that of the preferences which the steps were compared with."""

    steps: list[Step]
    warnings: list[str]
    version: int

    @property
    def writes(self) -> list[tuple[str, str | None, Any]]:
        """Each key, venture id and value that would change, as JSON."""
        changed = (step for step in self.steps if step.action != "keep")
        return [
            (step.key, str(step.venture_id) if step.venture_id else None, step.value)
            for step in changed
        ]


def preview_import(
    *,
    chairman: Chairman,
    data: bytes,
    venture: Venture | None = None,
    sheet: str = "",
    encoding: str = "",
) -> Preview:
    """Writes nothing. `venture` is for a file with no venture column. Raises SheetProblems."""
    version = store.current_version(chairman)
    lines, warnings = read_lines(data, chairman.notation, sheet, encoding)
    notices = list(warnings)  # A wrong encoding may be why a venture is not known.
    if venture and any(line.venture is not None for line in lines):
        raise Refused("The file says which venture each row is for, so do not name one as well.")
    rows = chairman.preferences.exclude(source=Source.INFERRED)
    stored = {(row.preference_key, row.venture_id): row.preference_value for row in rows}
    ventures = list(chairman.ventures.all())
    steps: dict[tuple[str, UUID | None], Step] = {}
    problems = []
    for line in lines:
        if line.problem:
            problems.append(line.problem)
        elif line.inferred:
            warnings.append(f"{line.place}: A suggestion is left out.")
        else:
            try:
                step = _step(line, venture or _venture(line.venture, ventures), stored, chairman)
                twin = steps.setdefault((step.key, step.venture_id), step)
                if not store.same(twin.value, step.value):
                    raise Refused(f"{step.label} has another value in {twin.place.lower()}.")
            except BoardroomError as error:
                problems.append(f"{line.place}: {error}")
                continue
            if step.action == "add" and (meant := keys.near_miss(step.key)):
                warnings.append(
                    f"{line.place}: {step.key} is not a known key. Did you mean {meant}?"
                )
            if step.action != "keep" and line.warning:
                warnings.append(f"{line.place}: {line.warning}")
    if problems:
        raise SheetProblems(problems + notices)
    return Preview(list(steps.values()), warnings, version)


def _venture(name: str | None, ventures: list[Venture]) -> Venture | None:
    # SQLite lets two names differ only in the case of an accented letter, so exact ones go first.
    for fold in (str, str.casefold):
        for venture in ventures:
            if fold(name or "") in (fold(visible(venture.name)), str(venture.pk)):
                return venture
    if (name or "").casefold() in _GLOBAL:
        return None
    known = ", ".join(venture.name for venture in ventures) or "none yet"
    raise Missing(f"There is no venture called {str(name)[:120]}. Yours are: {known}.")


def _step(
    line: PreferenceLine,
    venture: Venture | None,
    stored: dict[tuple[str, UUID | None], Any],
    chairman: Chairman,
) -> Step:
    key = line.key
    venture_id = venture.pk if venture else None
    value, _ = checked_value(key, line.value, line.value_type, for_venture=venture is not None)
    before = stored.get((key, venture_id))
    return Step(
        line.place,
        key,
        venture_id,
        venture.name if venture else None,
        value,
        before,
        "add" if before is None else "keep" if store.same(before, value) else "change",
        keys.key_label(key),
        keys.show_value(key, value, chairman.notation),
        None if before is None else keys.show_value(key, before, chairman.notation),
    )


def apply_import(*, writes: Sequence[Sequence[Any]], version: int, by: Actor) -> int:
    """Apply a preview's `writes`, unless a preference has changed since its `version`."""
    chairman = access.chairman_of(by.writer())
    ventures = {str(venture.pk): venture for venture in chairman.ventures.all()}
    directives = [
        Directive.checked(key, ventures[venture_id] if venture_id else None, value)
        for key, venture_id, value in writes
    ]
    set_directives(chairman=chairman, directives=directives, version=version, by=by)
    return len(writes)


def write_preferences(
    file: IO[bytes], kind: Format, chairman: Chairman, venture: Venture | None = None
) -> None:
    """Every row but suggestions, which an import would turn into directives."""
    rows = (venture or chairman).preferences.exclude(source=Source.INFERRED)
    rows = rows.order_by(F("venture__name").asc(nulls_first=True), "preference_key")
    written = [
        written_row(key, value, name, kind)
        for key, value, name in rows.values_list(
            "preference_key", "preference_value", "venture__name"
        )
    ]
    write_table(file, kind, "preferences", HEADER, written)
