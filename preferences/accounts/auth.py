from django.http import HttpRequest
from ninja.security import HttpBearer

from preferences.accounts import services
from preferences.errors import Forbidden
from preferences.models import ApiToken, TokenScope


class TokenAuth(HttpBearer):
    """Signs the request in as the token's owner, if the token's scope reaches the route.

    `reads_only` marks a POST that writes nothing, which a `read` token may therefore use.
    `coordinator` and `agent` mark a route that a token of that scope may use.
    """

    def __init__(
        self, *, reads_only: bool = False, coordinator: bool = False, agent: bool = False
    ) -> None:
        super().__init__()
        self.reads_only = reads_only
        self.coordinator = coordinator
        self.agent = agent

    def authenticate(self, request: HttpRequest, token: str) -> ApiToken | None:
        found = services.find_token(token)
        if found is None:
            return None
        if found.scope == TokenScope.COORDINATOR and not self.coordinator:
            raise Forbidden("This token reaches only the coordinator's routes.")
        if found.scope == TokenScope.AGENT and not self.agent:
            raise Forbidden(
                "This route is closed to an agent's token. An agent checks, asks and proposes, "
                "and the chairman decides."
            )
        if found.scope == TokenScope.READ and not (self.reads_only or request.method == "GET"):
            raise Forbidden("This token can only read.")
        request.user = found.user
        return found


OPEN_TO_AGENTS = TokenAuth(agent=True)
