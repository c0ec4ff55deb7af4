from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from board import access
from board.home import reminders
from board.home.asking import AskForm
from board.home.overview import overview_for
from board.home.scorecard import ENOUGH_FORECASTS, scorecard
from board.sample.company import is_newcomer, sample_of, tour_of
from board.sessions import services as sessions
from preferences.accounts.access import actor_of, chairman_of, person
from preferences.errors import Conflict, Refused, TooLarge, TooOften
from preferences.limits import IS_LIMIT
from preferences.models import Source


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    user = person(request)
    named = {"venture": request.GET["venture"]} if request.GET.get("venture") else {}
    return _page(request, AskForm(user, initial=named) if access.can_hold_sessions(user) else None)


@require_POST
def ask(request: HttpRequest) -> HttpResponse:
    form = AskForm(access.require_session_role(person(request)), request.POST)
    if form.is_valid():
        try:
            return redirect(form.ask(actor_of(request)))
        except (Conflict, Refused, TooLarge, TooOften) as error:
            form.add_error("text", str(error))
    return _page(request, form)


def _page(request: HttpRequest, form: AskForm | None) -> HttpResponse:
    user = person(request)
    context: dict[str, object] = {"home": overview_for(user, request.GET.get("page", 1))}
    if form is not None:
        recent = sessions.find_sessions(user).filter(agent=None).exclude(title="")
        context |= {"form": form, "sessions": recent[:3]}
    if user.sample_of_id:
        context["tour"] = tour_of(user)
    if user.is_chairman:
        chairman = user.chairman
        limits = chairman.preferences.filter(IS_LIMIT).exclude(source=Source.INFERRED)
        context |= {
            "notation": chairman.notation,
            "has_limits": limits.exists(),
            "scores": scorecard(chairman),
            "sample": sample_of(user),
            "is_newcomer": is_newcomer(user),
            "mail_enabled": settings.MAIL_ENABLED,
            "address": reminders.address_of(chairman),
        }
    return render(request, "board/home/home.html", context)


@require_safe
def scores(request: HttpRequest) -> HttpResponse:
    context = {"scores": scorecard(chairman_of(person(request))), "enough": ENOUGH_FORECASTS}
    return render(request, "board/home/scorecard.html", context)


@require_POST
def set_reminder_address(request: HttpRequest) -> HttpResponse:
    email = request.POST.get("email", "").strip()
    reminders.set_address(email=email, by=actor_of(request))
    messages.success(request, f"Reminders go to {email}." if email else "Reminders are off.")
    return redirect("home")
