from uuid import UUID

from django.http import HttpRequest
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme

from preferences.errors import Missing


def next_page(request: HttpRequest, otherwise: str) -> str:
    """The path in `?next=`, if it is on this site, or else that of the named route."""
    path = request.GET.get("next", "")
    is_here = path.startswith("/") and url_has_allowed_host_and_scheme(path, None)
    return path if is_here and path.isprintable() else reverse(otherwise)


def id_in_query(request: HttpRequest, name: str) -> UUID | None:
    text = request.GET.get(name)
    try:
        return UUID(text) if text else None
    except ValueError:
        raise Missing("That address is not complete.") from None
