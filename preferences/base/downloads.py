"""Sending a file for the browser to save."""

import tempfile
import unicodedata
from collections.abc import AsyncIterator, Callable
from typing import IO

from asgiref.sync import sync_to_async
from django.core.handlers.asgi import ASGIRequest
from django.http import FileResponse, HttpRequest, HttpResponse
from django.utils.http import content_disposition_header

MARKDOWN = "text/markdown; charset=utf-8"


def file_name(title: str, extension: str, *, otherwise: str) -> str:
    """The title's words in its own script, short enough for any file system."""
    letters = (
        letter if unicodedata.category(letter)[0] in "LMN" else " "
        for letter in unicodedata.normalize("NFC", title).lower().replace("'", "").replace("’", "")
    )
    stem = "-".join("".join(letters).split())[:50].strip("-")
    return f"{stem or otherwise}.{extension}"


def attachment(content: bytes | str, *, name: str, content_type: str) -> HttpResponse:
    """A private file, which a browser saves and neither shows nor caches."""
    headers = {
        "Content-Disposition": content_disposition_header(True, name),
        "Cache-Control": "private, no-store",
    }
    return HttpResponse(content, content_type, headers=headers)


def download(
    request: HttpRequest, name: str, content_type: str, write: Callable[[IO[bytes]], object]
) -> FileResponse:
    """For a large file. It goes to disk first, so a failure is an error, not a file cut short."""
    file = tempfile.TemporaryFile()  # noqa: SIM115 - the response closes it
    try:
        write(file)
    except BaseException:
        file.close()
        raise
    file.seek(0)
    response = FileResponse(file, as_attachment=True, filename=name, content_type=content_type)
    if isinstance(request, ASGIRequest):  # There, Django would read a plain file whole.
        response.streaming_content = _chunks(file)
    return response


async def _chunks(file: IO[bytes]) -> AsyncIterator[bytes]:
    while chunk := await sync_to_async(file.read, thread_sensitive=False)(256 * 1024):
        yield chunk
