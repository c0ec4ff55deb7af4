"""The page that a new installation's one-time link opens."""

from django import forms
from django.contrib import auth
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods

from board.llm.choice import variables_in_force
from board.model_settings import services as model_settings
from board.model_settings.views import SpeakerForm
from board.models import Session
from board.sessions import services as sessions
from preferences.accounts import chairmen, links
from preferences.accounts import services as accounts
from preferences.accounts.forms import NewAccountForm
from preferences.errors import Conflict, Missing, Refused
from preferences.models import Actor, Invitation, Role, User
from preferences.ventures import services as ventures


class FounderForm(NewAccountForm):
    venture = forms.CharField(
        label="Your first venture",
        max_length=120,
        help_text="The business or project that you will bring to the board.",
    )
    currency = forms.CharField(
        initial="USD",
        min_length=3,
        max_length=3,
        widget=forms.TextInput({"list": "currencies", "autocapitalize": "characters"}),
        help_text="A three-letter code. Every amount is in it; nothing is converted.",
    )


@sensitive_post_parameters()
@require_http_methods(["GET", "POST"])
def first_run(request: HttpRequest, secret: str) -> HttpResponse:
    if not links.is_first_run():
        raise Missing("Boardroom is already set up. Sign in instead.")
    try:
        link = links.find_link(Invitation, secret, invited_by=None)
    except Missing:
        raise Missing(
            "This link has run out, or was not copied whole. Start Boardroom again for a new one."
        ) from None
    # A command may have made the first account already, with no password.
    user = User.objects.filter(is_superuser=True).first()
    form = FounderForm(request.POST or None, initial={"name": user and user.username})
    model_form = None if variables_in_force() else SpeakerForm(request.POST or None)
    if form.is_valid() and (model_form is None or model_form.is_valid()):
        try:
            session = _set_up(link, user, **form.cleaned_data)
        except (Conflict, Refused) as error:
            form.add_error(None, str(error))
        else:
            if model_form:
                model_settings.choose_model(choice=model_form.choice(), by=Actor(session.owner))
            auth.login(request, session.owner)
            return redirect(session)
    context = {"form": form, "speaker": model_form, "variables": variables_in_force()}
    return render(request, "config/operations/first_run.html", context)


@transaction.atomic
def _set_up(
    link: Invitation, user: User | None, *, name: str, password: str, venture: str, currency: str
) -> Session:
    links.spend(link=link)
    user = user or accounts.create_account(name=name, role=Role.CHAIRMAN)
    accounts.set_sign_in(user=user, name=name, password=password)
    chairmen.update_chairman(by=Actor(user), currency=currency)
    first = user.chairman.ventures.filter(name__iexact=venture).first()
    first = first or ventures.create_venture(by=Actor(user), name=venture)
    return sessions.open_session(venture_id=first.pk, by=Actor(user))
