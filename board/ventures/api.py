from uuid import UUID

from django.http import HttpRequest
from ninja import Router

from board.ventures.page import VenturePage, page_for
from board.ventures.schemas import VenturePageOut
from preferences.accounts.access import person

router = Router(tags=["ventures"])


@router.get("/ventures/{venture_id}/overview", response=VenturePageOut)
def get_venture_overview(request: HttpRequest, venture_id: UUID) -> VenturePage:
    """What the venture's page shows you."""
    return page_for(person(request), venture_id)
