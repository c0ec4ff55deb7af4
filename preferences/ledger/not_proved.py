"""What verifying the database leaves open. Verify prints each sentence under "Not proved"."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from preferences.models import (
    ApiToken,
    Chairman,
    CloseRoutine,
    Invitation,
    LedgerEntry,
    Preference,
    Review,
    SigningKey,
    SignInLink,
    Tripwire,
    User,
    Venture,
    WaiverUse,
)


@dataclass(frozen=True)
class Gap:
    """`sentence` says what is not compared with the ledger, and why."""

    sentence: str
    tables: Sequence[Any] = ()
    columns: Mapping[Any, Sequence[str]] = field(default_factory=dict)


GAPS = (
    Gap(
        "Accounts, roles, teammates, directors, tokens and links. They say who may act now, and "
        "each entry names who did. An account that is marked as a sample company is left out "
        "whole.",
        tables=[
            *(User, User.groups.through, User.user_permissions.through),
            *(Venture.teammates.through, Venture.directors.through),
            *(ApiToken, Invitation, SignInLink),
        ],
        columns={Chairman: ["user_id"]},
    ),
    Gap(
        "A venture's description, stage and first day, and its name until a decision gives it. "
        "The gate reads none of them, and each decision keeps the stage that it was made at.",
        columns={Venture: ["description", "stage", "created_at"]},
    ),
    Gap(
        "Suggestions and their history, and so when a preference's row was first made. A "
        "suggestion binds nothing, so it has no entry.",
        columns={Preference: ["created_at"]},
    ),
    Gap(
        "Row numbers, the counter that refreshes caches, and which reminders were mailed. No "
        "verdict or report depends on them.",
        columns={
            LedgerEntry: ["id"],
            Tripwire: ["id"],
            WaiverUse: ["id"],
            Chairman: ["preferences_version"],
            Review: ["reminded_for"],
        },
    ),
    Gap(
        "Which lines of a venture's sheets were taken last time, and which month a reminder asked "
        "for. Each close holds its own figures.",
        tables=[CloseRoutine],
    ),
    Gap(
        "The list of this installation's keys. It shows a key that was lost, but only a "
        "fingerprint kept elsewhere shows one that was swapped along with the list.",
        tables=[SigningKey],
    ),
    Gap(
        "In what the first release wrote: a review's date after an outcome, when a changed plan "
        "falls due, and the numbering of a preference's history. Its entries did not hold them."
    ),
)
