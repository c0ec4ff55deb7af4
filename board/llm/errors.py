from enum import StrEnum
from typing import NamedTuple


class ErrorKind(StrEnum):
    AUTH = "auth"
    BILLING = "billing"
    MODEL = "model"
    RATE_LIMIT = "rate_limit"
    OVERLOADED = "overloaded"
    NETWORK = "network"
    TOO_LONG = "too_long"
    REFUSED = "refused"
    EMPTY = "empty"
    CUT_OFF = "cut_off"
    INTERRUPTED = "interrupted"
    BUDGET = "budget"


class ErrorWording(NamedTuple):
    what: str
    next_step: str


#: What happened, and what to do next.
_WORDING = {
    ErrorKind.AUTH: (
        "The model's key was not accepted.",
        "Check it on the Model page, or in the environment if it is set there, then retry.",
    ),
    ErrorKind.BILLING: ("The model's account is out of credit.", "Add credit to it, then retry."),
    ErrorKind.MODEL: ("The model cannot be used.", "Check it on the Model page, then retry."),
    ErrorKind.RATE_LIMIT: ("The model has been asked too often.", "Wait a minute, then retry."),
    ErrorKind.OVERLOADED: ("The model is overloaded.", "Retry in a moment."),
    ErrorKind.NETWORK: ("The connection to the model failed.", "Check it, then retry."),
    ErrorKind.TOO_LONG: (
        "This is more than the model can read at once.",
        "Send a shorter message, or start a new session.",
    ),
    ErrorKind.REFUSED: ("The model declined to answer this.", "Put it another way."),
    ErrorKind.EMPTY: ("The model gave no answer.", "Retry, or put it another way."),
    ErrorKind.CUT_OFF: (
        "The reply reached the model's length limit.",
        "Retry, or ask the board to go on.",
    ),
    ErrorKind.INTERRUPTED: (
        "Boardroom was interrupted before the board had finished.",
        "What was said is kept. Retry for a whole answer.",
    ),
    ErrorKind.BUDGET: (
        "You have used today's allowance of tokens.",
        "Retry after midnight UTC, or ask whoever runs Boardroom to raise it.",
    ),
}


class ModelError(Exception):
    """Its text is for the user. `detail` must hold no part of a key."""

    def __init__(
        self, kind: ErrorKind, detail: str = "", *, wording: ErrorWording | None = None
    ) -> None:
        """`wording` is for a cause that the kind's usual words would misname."""
        what, next_step = wording or _WORDING[kind]
        super().__init__(" ".join(filter(None, (what, detail, next_step))))
        self.kind = kind
        #: The seconds that the provider asked us to wait.
        self.retry_after: float | None = None
