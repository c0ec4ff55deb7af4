"""What is done on a check's card."""

from dataclasses import replace
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET, require_POST
from django_htmx.http import HttpResponseClientRedirect

from board.exchange import checks
from board.plans.reading.amounts import AmountRole, PlanAmount
from board.proposals.from_check import propose_check
from board.session_page.check_card import CheckCard
from preferences.accounts.access import actor_of
from preferences.errors import Refused

_CHANGED_MEANWHILE = "This check was changed meanwhile. Look at it as it now stands."


def _card(request: HttpRequest, card: CheckCard) -> HttpResponse:
    return render(request, "board/plans/check.html", {"card": card})


@require_GET
def form(request: HttpRequest, session_id: UUID, check_id: UUID) -> HttpResponse:
    """Fetched when it is opened, since it costs more to render than all the rest of a card."""
    card = CheckCard(checks.own_check(session_id, check_id, actor_of(request)))
    return render(request, "board/plans/check_form.html", {"card": card})


@require_POST
def change(request: HttpRequest, session_id: UUID, check_id: UUID) -> HttpResponse:
    """Either the form of all its amounts, or one click that says what one of them is."""
    by = actor_of(request)
    check = checks.own_check(session_id, check_id, by)
    if request.POST.get("revision") != str(check.revision):
        return _card(request, CheckCard(check, problem=_CHANGED_MEANWHILE))

    answer = request.POST.get("answer")
    card = CheckCard(check, sent=None if answer else request.POST)
    if answer:
        amounts = _answered(card.amounts, answer)
    elif all([form.is_valid() for form in card.forms]):  # noqa: C419 (each must show its errors)
        amounts = [amount for form in card.forms if (amount := form.changed_amount())]
    else:
        return _card(request, card)

    try:
        check = checks.change_check(
            session_id=session_id, check_id=check_id, amounts=amounts, by=by
        )
    except Refused as refusal:
        card.problem = str(refusal)
        return _card(request, card)
    return _card(request, CheckCard(check))


def _answered(amounts: list[PlanAmount], answer: str) -> list[PlanAmount]:
    place, _, role = answer.partition(":")
    if role not in list(AmountRole):
        raise Refused(f"An amount is one of {', '.join(AmountRole)}.")
    return [
        replace(amount, role=AmountRole(role))
        if amount.role is None and amount.place == place
        else amount
        for amount in amounts
    ]


@require_POST
def baseline(request: HttpRequest, session_id: UUID, check_id: UUID) -> HttpResponse:
    check = checks.adopt_baseline(session_id=session_id, check_id=check_id, by=actor_of(request))
    return _card(request, CheckCard(check))


@require_POST
def option(request: HttpRequest, session_id: UUID, check_id: UUID) -> HttpResponse:
    by = actor_of(request)
    proposal = propose_check(check=checks.own_check(session_id, check_id, by), by=by)
    messages.success(
        request,
        "The plan is now an option. Nothing is decided yet. "
        "The question is in your words, and others will read it, so change it if it is private.",
    )
    return HttpResponseClientRedirect(proposal.get_absolute_url())
