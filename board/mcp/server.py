"""The tools as an MCP server. Importing `mcp` is slow, so only whoever serves imports this.

It is the package's low-level server, because the other one drops a misspelt argument in silence,
and a plan would then pass without its schedule.
"""

import inspect
import json
import logging
from collections.abc import Callable
from functools import cache
from importlib.metadata import version
from typing import Any, get_type_hints

from mcp import MCPError, types
from mcp.server.lowlevel import Server
from pydantic import BaseModel

from board.jobs.background import in_pool
from board.mcp.tools import TOOLS, WRITERS
from coordinator.scoring.schemas import parse
from preferences.accounts.services import working_tokens
from preferences.base.schemas import NumberEncoder
from preferences.base.storage import trouble_of
from preferences.errors import BoardroomError, Forbidden
from preferences.models import Actor, ApiToken

logger = logging.getLogger(__name__)

_BY_NAME = {tool.__name__: tool for tool in TOOLS}
_INSTRUCTIONS = (
    "Boardroom holds the limits and the record of the user's ventures. Before you spend money or "
    "take on a technology or a vendor, call get_limits and check_plan. If the verdict is not "
    "`pass`, change the plan, or call submit_proposal and wait. Only the chairman decides or "
    "changes a limit."
)


def server_for(token: ApiToken) -> Server[Any]:
    async def list_tools(context: object, params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_definition(name) for name in _BY_NAME])

    async def call_tool(
        context: object, params: types.CallToolRequestParams
    ) -> types.CallToolResult:
        if params.name not in _BY_NAME:
            known = ", ".join(_BY_NAME)
            raise MCPError(types.INVALID_PARAMS, f"There is no such tool. The tools are {known}.")
        return await _result(_BY_NAME[params.name], params.arguments or {}, token)

    return Server(
        "boardroom",
        version=version("boardroom"),
        instructions=_INSTRUCTIONS,
        get_tool_input_schema=lambda name: (
            _definition(name).input_schema if name in _BY_NAME else None
        ),
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


async def _result(
    tool: Callable[..., Any], arguments: dict[str, Any], token: ApiToken
) -> types.CallToolResult:
    try:
        by = await in_pool(_actor, token)
        given = await in_pool(parse, get_type_hints(tool)["given"], arguments)
        waits = inspect.iscoroutinefunction(tool)
        reply = await (tool(given, by) if waits else in_pool(tool, given, by))
    except BoardroomError as error:
        return _refusal(str(error))
    except Exception as error:
        # Its text can quote a row, and the package would send that to the client.
        logger.exception("The tool %s failed", tool.__name__)
        trouble = trouble_of(error)
        return _refusal(trouble.sentence if trouble else "Something went wrong. The log says what.")
    text = json.dumps(reply.model_dump(), cls=NumberEncoder, ensure_ascii=False)
    return types.CallToolResult(
        content=[types.TextContent(text=text)], structured_content=json.loads(text)
    )


def _actor(token: ApiToken) -> Actor:
    """Read at each call, since a server on standard input outlives a token and a role."""
    current = working_tokens().filter(pk=token.pk).first()
    if current is None:
        raise Forbidden(f"The token “{token}” was revoked, or its account is deactivated.")
    return Actor(current.user, current, as_agent=True)


def _refusal(sentence: str) -> types.CallToolResult:
    return types.CallToolResult(content=[types.TextContent(text=sentence)], is_error=True)


@cache
def _definition(name: str) -> types.Tool:
    tool = _BY_NAME[name]
    shapes: dict[str, type[BaseModel]] = get_type_hints(tool)
    taken = shapes["given"].model_json_schema()
    taken.pop("description", None)
    return types.Tool(
        name=name,
        description=inspect.getdoc(tool),
        input_schema=_inlined(taken, taken.pop("$defs", {})),
        output_schema=shapes["return"].model_json_schema(mode="serialization"),
        annotations=types.ToolAnnotations(
            read_only_hint=tool not in WRITERS, destructive_hint=False, open_world_hint=False
        ),
    )


def _inlined(schema: Any, definitions: dict[str, Any]) -> Any:
    """A client hands this schema to a model's API, and not all of those follow a `$ref`."""
    if isinstance(schema, list):
        return [_inlined(part, definitions) for part in schema]
    if not isinstance(schema, dict):
        return schema
    target = definitions[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else {}
    return {
        key: _inlined(part, definitions)
        for key, part in (target | schema).items()
        # A title only repeats a name. A field that is called `title` holds a schema, not text.
        if key != "$ref" and not (key == "title" and isinstance(part, str))
    }
