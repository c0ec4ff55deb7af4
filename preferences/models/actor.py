from dataclasses import dataclass

from preferences.errors import Forbidden
from preferences.models.credentials import ApiToken, TokenScope
from preferences.models.user import User


@dataclass(frozen=True)
class Author:
    """Whom the record names for a change. With no user, it is the system."""

    user: User | None = None
    token: ApiToken | None = None


@dataclass(frozen=True)
class Actor(Author):
    """Whoever asks for a write: a user, and the API token that they used, if any.

    Every service that writes takes one as `by` and authorises it, so no caller has to be trusted.
    """

    user: User

    def writer(self, *other_scopes: TokenScope) -> User:
        """The user, provided that their token's scope is `full` or one of `other_scopes`."""
        if self.token and self.token.scope not in (TokenScope.FULL, *other_scopes):
            raise Forbidden(f"A token with the scope “{self.token.scope}” cannot do this.")
        return self.user
