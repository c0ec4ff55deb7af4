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
    #: Holds a `full` token to what an `agent` token may do.
    as_agent: bool = False

    @property
    def scope(self) -> str:
        scope = self.token.scope if self.token else TokenScope.FULL
        return TokenScope.AGENT if self.as_agent and scope == TokenScope.FULL else scope

    @property
    def agent(self) -> ApiToken | None:
        """An agent is known by its token, and reaches only the sessions and proposals it made."""
        return self.token if self.scope == TokenScope.AGENT else None

    @property
    def name(self) -> str:
        return self.agent.agent_name if self.agent else self.user.username

    def writer(self, *other_scopes: TokenScope) -> User:
        """The user, provided that their token's scope is `full` or one of `other_scopes`."""
        if self.scope not in (TokenScope.FULL, *other_scopes):
            raise Forbidden(f"A token with the scope “{self.scope}” cannot do this.")
        return self.user
