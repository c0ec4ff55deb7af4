"""The one shape of an error that a program reads."""

from django.http import JsonResponse

FAILURE_SCHEMA = {
    "type": "object",
    "properties": {"success": {"type": "boolean", "const": False}, "error": {"type": "string"}},
    "required": ["success", "error"],
}


def failure(status: int, sentence: str, headers: dict[str, str] | None = None) -> JsonResponse:
    return JsonResponse({"success": False, "error": sentence}, status=status, headers=headers)


def needs_token(which: str) -> JsonResponse:
    sentence = f"Send {which} as 'Authorization: Bearer TOKEN'."
    return failure(401, sentence, {"WWW-Authenticate": "Bearer"})
