"""The JSON of preferences, for the API and `--json` alike."""

from datetime import datetime
from typing import Any
from uuid import UUID

from ninja import Schema

from preferences.models import Action, PreferenceChange, Scope, Source, ValueType


class ResolvedOut(Schema):
    id: UUID
    value: Any
    value_type: ValueType
    scope: Scope
    source: Source


class RecordOut(Schema):
    id: UUID
    chairman_id: UUID
    venture_id: UUID | None
    preference_key: str
    preference_value: Any
    value_type: ValueType
    source: Source
    scope: Scope
    created_at: datetime
    updated_at: datetime


class WrittenOut(Schema):
    success: bool
    record: RecordOut | None
    warning: str | None


class ChangeOut(Schema):
    id: UUID
    preference_key: str
    venture_id: UUID | None
    action: Action
    value_before: Any
    value_after: Any
    source_before: str
    source_after: str
    by: str | None
    token_id: UUID | None
    created_at: datetime

    @staticmethod
    def resolve_by(change: PreferenceChange) -> str | None:
        return change.by.username if change.by else None
