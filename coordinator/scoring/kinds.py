from enum import StrEnum


class Kind(StrEnum):
    """Of a piece of evidence. The models need it, so it is apart from what imports numpy."""

    APPROVAL = "approval"
    CORRECTION = "correction"
    REJECTION = "rejection"
    CHOICE = "choice"
