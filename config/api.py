"""The API's root: each app's routes, and one shape for every error."""

import json
import logging
from typing import Any

from django.core.exceptions import PermissionDenied, RequestDataTooBig
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from ninja import NinjaAPI
from ninja.errors import AuthenticationError, HttpError, ValidationError
from ninja.openapi.schema import OpenAPISchema
from ninja.parser import Parser

import board.api
import coordinator.api
import preferences.api
from preferences.api.auth import TokenAuth
from preferences.api.shapes import NumberRenderer
from preferences.errors import BoardroomError, TooLarge

logger = logging.getLogger(__name__)


class ObjectParser(Parser):
    def parse_body(self, request: HttpRequest) -> dict[str, Any]:
        body = json.loads(request.body)
        if not isinstance(body, dict):
            raise ValueError("it must be a JSON object")
        return body


_ERROR = {
    "type": "object",
    "properties": {"success": {"const": False}, "error": {"type": "string"}},
    "required": ["success", "error"],
}


class BoardroomAPI(NinjaAPI):
    def get_openapi_schema(self, **options: Any) -> OpenAPISchema:
        """Any route can refuse, so each one's schema says how."""
        schema = super().get_openapi_schema(**options)
        schema["components"]["schemas"]["Refusal"] = _ERROR
        content = {"application/json": {"schema": {"$ref": "#/components/schemas/Refusal"}}}
        for path in schema["paths"].values():
            for operation in path.values():
                operation["responses"]["4XX"] = {"description": "Refused", "content": content}
        return schema


api = BoardroomAPI(
    title="Boardroom",
    version="1",
    urls_namespace="api",
    auth=TokenAuth(),
    parser=ObjectParser(),
    renderer=NumberRenderer(),
    docs_url=None,
)
for router in (preferences.api.router, coordinator.api.router, board.api.router):
    api.add_router("", router)


def _failure(status: int, sentence: str) -> JsonResponse:
    return JsonResponse({"success": False, "error": sentence}, status=status)


def _describe(problem: dict[str, Any]) -> str:
    # A location starts with where the value came from and, in a body, the view's argument.
    place = problem["loc"][2:] if problem["loc"][0] == "body" else problem["loc"][1:]
    return f"{'.'.join(map(str, place)) or 'The body'}: {problem['msg']}."


def _explain(request: HttpRequest, error: Any) -> HttpResponse:
    match error:
        case BoardroomError():
            return _failure(error.status, str(error))
        case AuthenticationError():
            return _failure(401, "Send a valid token as 'Authorization: Bearer TOKEN'.")
        case ValidationError() if any(each["loc"][0] == "path" for each in error.errors):
            return _explain(request, Http404())
        case ValidationError():
            return _failure(422, " ".join(map(_describe, error.errors[:10])))
        case RequestDataTooBig():
            return _explain(request, TooLarge("A JSON request can be at most 1 MB."))
        case HttpError(status_code=400):
            return _failure(400, f"The body cannot be read: {error.__cause__ or error}.")
        case HttpError():
            return _failure(error.status_code, str(error))
        case Http404():
            return _failure(404, "There is no such thing here, or it is not yours.")
        case PermissionDenied():
            return _failure(403, "Your role does not allow this.")
    logger.error("An API request failed", exc_info=error)
    return _failure(500, "Something went wrong on the server. Its log says what.")


for kind in (Exception, Http404, HttpError, ValidationError, AuthenticationError):
    api.add_exception_handler(kind, _explain)


@csrf_exempt
def no_such_route(request: HttpRequest) -> HttpResponse:
    return _failure(404, "There is no such route. /api/v1/openapi.json lists them.")
