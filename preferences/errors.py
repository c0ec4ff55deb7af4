"""What a service raises when it will not do something. The text is a sentence for a person.

Pages, the API and commands each turn these into their own kind of reply.
"""

from functools import cached_property


class BoardroomError(Exception):
    status = 400
    heading = "That did not work"

    @cached_property
    def problems(self) -> list[str]:
        """For a page that lists them. A file can have many."""
        return [str(self)]


class Forbidden(BoardroomError):
    """The person's role, or the token's scope, does not allow it."""

    status = 403
    heading = "Not for your role"


class Missing(BoardroomError):
    """It does not exist or it is someone else's. The two must look alike."""

    status = 404
    heading = "Not found"


class Conflict(BoardroomError):
    status = 409


class TooLarge(BoardroomError):
    status = 413


class Refused(BoardroomError):
    """A value breaks a rule."""

    status = 422


class TooOften(BoardroomError):
    status = 429
