from django.http import HttpResponse
from django.utils.http import content_disposition_header

MARKDOWN = "text/markdown; charset=utf-8"


def attachment(content: bytes | str, *, name: str, content_type: str) -> HttpResponse:
    """A private file, which a browser saves and neither shows nor caches."""
    headers = {
        "Content-Disposition": content_disposition_header(True, name),
        "Cache-Control": "private, no-store",
    }
    return HttpResponse(content, content_type, headers=headers)
