from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from board.ventures.health import ventures_shown_to
from board.ventures.listing import listing_for
from board.ventures.page import page_for
from preferences.accounts.access import person

ROWS_A_PAGE = 50


@require_safe
def index(request: HttpRequest) -> HttpResponse:
    user = person(request)
    context = {
        "listing": listing_for(user, size=ROWS_A_PAGE, number=request.GET.get("page")),
        "archived": ventures_shown_to(user).exclude(archived_at=None),
    }
    return render(request, "board/ventures/index.html", context)


@require_safe
def venture(request: HttpRequest, venture_id: UUID) -> HttpResponse:
    page = page_for(person(request), venture_id)
    context = {"page": page, "venture": page.venture, "notation": page.venture.chairman.notation}
    return render(request, "board/ventures/venture.html", context)
