from uuid import UUID

from django.contrib import messages
from django.core.files.uploadedfile import UploadedFile
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET, require_http_methods, require_POST
from django_htmx.middleware import HtmxDetails

from board import access
from board.documents import pack
from board.documents.passages import matching_passages
from board.documents.reading.kinds import TEXTS
from board.models.documents import Document
from preferences.accounts.access import actor_of, person, venture_for, venture_to_read, works_in
from preferences.base.downloads import attachment
from preferences.errors import Conflict, Refused, TooLarge
from preferences.models import Actor, Venture
from preferences.sheets import ENCODINGS

PASSAGES_A_PAGE = 200


@require_http_methods(["GET", "POST"])
def board_pack(request: HttpRequest, venture_id: UUID) -> HttpResponse:
    by = actor_of(request)
    if request.method == "POST":
        venture = venture_for(by.user, venture_id)
        notices = [_add(venture, upload, by) for upload in request.FILES.getlist("file")]
        notices = notices or [("error", "Choose a file first.")]
        if HtmxDetails(request):
            context = {"venture": venture, "notices": notices}
            return render(request, "board/documents/panel.html#contents", context)
        for level, sentence in notices:
            messages.add_message(request, messages.DEFAULT_LEVELS[level.upper()], sentence)
        return redirect("board-pack", venture.pk)
    venture = venture_to_read(by.user, venture_id)
    documents = Document.objects.filter(venture=venture).select_related("uploaded_by")
    search = request.GET.get("q", "").strip()
    found = matching_passages(venture, search, tokens=4000) if search else []
    listing = {
        "venture": venture,
        "documents": documents,
        "search": search,
        "found": found,
        "may_add": works_in(by.user, venture) and not venture.archived_at,
    }
    return render(request, "board/documents/pack.html", listing)


def _add(venture: Venture, upload: "UploadedFile[bytes]", by: Actor) -> tuple[str, str]:
    try:
        added = pack.add_upload(venture=venture, upload=upload, by=by)
    except (Conflict, Refused, TooLarge) as error:
        return "error", str(error)
    sentence = f"The board has “{added}”: {added.extent}. {added.warning}".strip()
    return "warning" if added.warning else "success", sentence


@require_GET
def document(request: HttpRequest, document_id: UUID) -> HttpResponse:
    user = person(request)
    found = access.document_for(user, document_id)
    at = request.GET.get("at", "")[:9]
    number = (int(at) - 1) // PASSAGES_A_PAGE + 1 if at.isdecimal() else request.GET.get("page")
    page = Paginator(found.passages.all(), PASSAGES_A_PAGE).get_page(number)
    context = {
        "document": found,
        "page": page,
        "may_remove": access.may_remove(user, found),
        "encodings": ENCODINGS if found.kind in TEXTS else None,
    }
    return render(request, "board/documents/document.html", context)


@require_GET
def download(request: HttpRequest, document_id: UUID) -> HttpResponse:
    """Always an attachment of no known type, so that no browser runs what someone uploaded."""
    found = access.document_for(person(request), document_id)
    data = pack.original(found)
    return attachment(data, name=found.name, content_type="application/octet-stream")


@require_POST
def read_again(request: HttpRequest, document_id: UUID) -> HttpResponse:
    encoding = request.POST.get("encoding", "")
    try:
        pack.read_again(document_id=document_id, encoding=encoding, by=actor_of(request))
        messages.success(request, "It was read again.")
    except (Conflict, Refused, TooLarge) as error:
        messages.error(request, f"Nothing was changed. {error}")
    return redirect("document", document_id)


@require_POST
def remove(request: HttpRequest, document_id: UUID) -> HttpResponse:
    found = pack.remove_document(document_id=document_id, by=actor_of(request))
    messages.success(request, f"“{found}” is removed from the board pack.")
    return redirect("board-pack", found.venture_id)
