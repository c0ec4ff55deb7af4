"""The kinds of evidence. The models need them, so they are apart from what imports numpy."""

from enum import StrEnum


class Kind(StrEnum):
    APPROVAL = "approval"
    CORRECTION = "correction"
    REJECTION = "rejection"
    CHOICE = "choice"
