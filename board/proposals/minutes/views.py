from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET

from board.printing.markdown import as_markdown
from board.printing.pdf import as_pdf, can_print
from board.proposals.access import minuted_decision, proposals_to_read
from board.proposals.minutes.compose import minutes_of
from preferences.accounts import access
from preferences.base.downloads import MARKDOWN, attachment
from preferences.outcomes import services as outcomes


@require_GET
def download_minutes(request: HttpRequest, decision_id: UUID, extension: str) -> HttpResponse:
    user = access.person(request)
    minutes = minutes_of(minuted_decision(user, decision_id), user)
    name = f"minutes-{minutes.entry_number}.{extension}"
    if extension == "pdf":
        return attachment(as_pdf(minutes), name=name, content_type="application/pdf")
    return attachment(as_markdown(minutes), name=name, content_type=MARKDOWN)


@require_GET
def minutes_page(request: HttpRequest, decision_id: UUID) -> HttpResponse:
    user = access.person(request)
    decision = minuted_decision(user, decision_id)
    minutes = minutes_of(decision, user)
    context = {
        "decision": decision,
        "minutes": minutes,
        "fits_pdf": can_print(as_markdown(minutes)),
        "proposal": proposals_to_read(user).filter(decision=decision).first(),
        "on_record": access.decisions_of(user).filter(pk=decision_id).exists(),
        "may_verify": user.is_auditor or access.is_decider(user, decision),
        "review": outcomes.review_of(decision) if access.is_decider(user, decision) else None,
    }
    return render(request, "board/proposals/minutes/minutes.html", context)
