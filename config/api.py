"""The API's root: each app's routes, and one shape for every error."""

import json
import logging
import re
from typing import Any

import pydantic
from django.core.exceptions import PermissionDenied, RequestDataTooBig
from django.db import connection
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.datastructures import MultiValueDict
from django.views.decorators.csrf import csrf_exempt
from ninja import NinjaAPI
from ninja.errors import AuthenticationError, HttpError, ValidationError
from ninja.openapi.schema import OpenAPISchema
from ninja.operation import Operation
from ninja.parser import Parser

import board.api
import coordinator.api
import preferences.api
from config.web.failures import FAILURE_SCHEMA, failure, needs_token
from preferences.accounts.auth import TokenAuth
from preferences.base.schemas import NumberRenderer
from preferences.base.storage import Trouble, trouble_of
from preferences.errors import BoardroomError, TooLarge

logger = logging.getLogger(__name__)

_TYPE_NAME = re.compile(r"bool|str|int|float|(?:list|dict)\[.+")
_DESCRIPTION = """\
A board of AI advisers, the chairman's hard limits, and the record of what was decided.

Send `Authorization: Bearer TOKEN`, with a token from the account page or `boardroom token NAME`. \
A `full` token does all that its owner can, a `read` token only what writes nothing, and a \
`coordinator` token only asks the coordinator and reports to it. An `agent` token also reads \
ventures, limits and decisions, checks plans, and has sessions and proposals of its own.

A list takes `limit` and `offset`, and replies with `items` and `count`. A refusal has a sentence \
in `error`: 400 unreadable, 401 no valid token, 403 the wrong role or scope, 404 missing or not \
yours, 409 in conflict with the present state, 413 too large, 422 a refused value, 429 too often.\
"""


class ObjectParser(Parser):
    def parse_body(self, request: HttpRequest) -> dict[str, Any]:
        body = json.loads(request.body)
        if not isinstance(body, dict):
            raise ValueError("it must be a JSON object")
        return body

    def parse_querydict(
        self, data: MultiValueDict[str, Any], list_fields: list[str], request: HttpRequest
    ) -> dict[str, Any]:
        """A GET ignores an empty parameter. A write keeps it, or it could mean every venture."""
        given = super().parse_querydict(data, list_fields, request)
        return {name: value for name, value in given.items() if value or request.method != "GET"}


class BoardroomAPI(NinjaAPI):
    def get_openapi_operation_id(self, operation: Operation) -> str:
        """Clients name their methods after it, so it must not change when a module moves."""
        return operation.view_func.__name__

    def get_openapi_schema(self, **options: Any) -> OpenAPISchema:
        """Any route can refuse, so each one's schema says how."""
        schema = super().get_openapi_schema(**options)
        schema["components"]["schemas"]["Refusal"] = FAILURE_SCHEMA
        content = {"application/json": {"schema": {"$ref": "#/components/schemas/Refusal"}}}
        for path in schema["paths"].values():
            for operation in path.values():
                operation["responses"]["4XX"] = {"description": "Refused", "content": content}
                operation["summary"] = operation["summary"].capitalize()
        return schema


api = BoardroomAPI(
    title="Boardroom",
    version="1",
    description=_DESCRIPTION,
    urls_namespace="api",
    auth=TokenAuth(),
    parser=ObjectParser(),
    renderer=NumberRenderer(),
    docs_url=None,
)
for router in (preferences.api.router, coordinator.api.router, board.api.router):
    api.add_router("", router)


def _describe(problem: dict[str, Any]) -> str:
    # A location starts with where the value came from and, in a body, the view's argument.
    place = problem["loc"][2:] if problem["loc"][0] == "body" else problem["loc"][1:]
    # Where a field may have several types, it also names the type that was tried.
    place = [part for part in place if not _TYPE_NAME.fullmatch(str(part))]
    return f"{'.'.join(map(str, place)) or 'The body'}: {problem['msg']}."


def _trouble_behind_reply(error: Exception) -> Trouble | None:
    """pydantic keeps only the text of an error that it meets while it reads a reply's fields."""
    query_failed = isinstance(error, pydantic.ValidationError) and connection.errors_occurred
    return Trouble.UNREACHABLE if query_failed and not connection.is_usable() else None


def _error_response(request: HttpRequest, error: Any) -> HttpResponse:
    match error:
        case BoardroomError():
            return failure(error.status, str(error))
        case AuthenticationError():
            return needs_token("a valid token")
        case ValidationError() if any(problem["loc"][0] == "path" for problem in error.errors):
            return _error_response(request, Http404())
        case ValidationError():
            return failure(422, " ".join(map(_describe, error.errors[:10])))
        case RequestDataTooBig():
            return _error_response(request, TooLarge("A JSON request can be at most 1 MB."))
        case HttpError(status_code=400):
            return failure(400, f"The body cannot be read: {error.__cause__ or error}.")
        case HttpError():
            return failure(error.status_code, str(error))
        case Http404():
            return failure(404, "There is no such thing here, or it is not yours.")
        case PermissionDenied():
            return failure(403, "Your role does not allow this.")
    logger.error("An API request failed", exc_info=error)
    if trouble := trouble_of(error) or _trouble_behind_reply(error):
        return failure(503, trouble.sentence)
    return failure(500, "Something went wrong on the server. Its log says what.")


for kind in (Exception, Http404, HttpError, ValidationError, AuthenticationError):
    api.add_exception_handler(kind, _error_response)


@csrf_exempt
def no_such_route(request: HttpRequest) -> HttpResponse:
    return failure(404, "There is no such route. /api/v1/openapi.json lists them.")
