import pytest
from mcp import Client

from board.llm.current import close_models
from board.mcp.server import server_for
from preferences import store
from preferences.accounts import services as accounts
from preferences.gate import BUDGET, STACK
from preferences.models import Actor, TokenScope
from preferences.ventures import positions
from tests.support.talk import run

COSTS = {"monthly_cost": 400, "one_off_cost": 0}
IN_PHP = COSTS | {"technologies": ["PHP"]}
IN_PYTHON = COSTS | {"technologies": ["Python"]}


def proposing(figures=IN_PYTHON, **changes):
    options = [{"title": "Rewrite it", "figures": figures}]
    return {"venture": "Bakery", "question": "Rewrite the shop?", "options": options, **changes}


def set_limit(chairman, key, value, venture=None):
    by = Actor(chairman.user)
    store.set_preference(chairman=chairman, venture=venture, key=key, value=value, by=by).unwrap()


@pytest.fixture
def limits(transactional_db, chairman, venture):
    set_limit(chairman, STACK, "Python, Postgres; no PHP")
    set_limit(chairman, BUDGET, 5000)
    positions.set_baseline(venture=venture, cash=40_000, by=Actor(chairman.user))


class Agent:
    """The official client, on a server in this process."""

    def __init__(self, user, scope=TokenScope.AGENT):
        secret = accounts.issue_token(name="Coder", scope=scope, by=Actor(user))
        self.token = accounts.find_token(secret)

    def result(self, tool, arguments):
        async def call():
            try:
                async with Client(server_for(self.token)) as client:
                    return await client.call_tool(tool, arguments)
            finally:
                await close_models()

        return run(call())

    def __call__(self, tool, **arguments):
        result = self.result(tool, arguments)
        assert not result.is_error, result.content[0].text
        return result.structured_content

    def refusal(self, tool, **arguments):
        result = self.result(tool, arguments)
        assert result.is_error
        return result.content[0].text


@pytest.fixture
def agent(limits, chairman, meet):
    return Agent(chairman.user)
