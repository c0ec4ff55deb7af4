"""What a new installation's one-time link opens: the account, three figures, then limits."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode
from uuid import UUID

from django import forms
from django.contrib import auth
from django.contrib.auth.decorators import login_required
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods

from board.llm.choice import variables_in_force
from board.model_settings import services as model_settings
from board.model_settings.views import SpeakerForm
from board.sessions import services as sessions
from preferences.accounts import access, chairmen, links
from preferences.accounts import services as accounts
from preferences.accounts.forms import NewAccountForm
from preferences.base.fields import AmountFormField, errors_into
from preferences.base.navigation import next_page
from preferences.errors import Conflict, Missing, Refused
from preferences.models import Actor, Invitation, Role, User, Venture
from preferences.ventures import services as ventures
from preferences.ventures.baselines import set_baseline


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
    time_zone = forms.CharField(required=False, widget=forms.HiddenInput({"data-own-zone": True}))

    def clean_time_zone(self) -> str | None:
        """The browser fills it in, so one that is not known here is nobody's mistake."""
        zone: str = self.cleaned_data["time_zone"]
        return zone if zone in chairmen.time_zones() else None


class FirstFiguresForm(forms.Form):
    def __init__(self, data: Mapping[str, Any] | None, *, venture: Venture) -> None:
        baseline = venture.baselines.first()
        super().__init__(data, initial=vars(baseline) if baseline else None)
        notation = venture.chairman.notation
        self.fields["cash"] = AmountFormField(notation, label="Cash in the bank")
        self.fields["monthly_cost"] = AmountFormField(
            notation, help_text="All that goes out in a usual month."
        )
        self.fields["monthly_revenue"] = AmountFormField(
            notation, required=False, help_text="Leave it empty if there is none yet."
        )
        self.fields["cash"].widget.attrs["autofocus"] = True

    def clean_monthly_revenue(self) -> Any:
        return self.cleaned_data["monthly_revenue"] or 0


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
    model_waits = request.POST.get("hosted") == "later"
    model_data = None if model_waits else request.POST or None
    model_form = None if variables_in_force() else SpeakerForm(model_data)
    if form.is_valid() and (model_waits or model_form is None or model_form.is_valid()):
        try:
            venture = _set_up(link, user, **form.cleaned_data)
        except (Conflict, Refused) as error:
            form.add_error(None, str(error))
        else:
            by = Actor(venture.chairman.user)
            if model_waits:
                model_settings.postpone_model(by=by)
            elif model_form:
                model_settings.choose_model(choice=model_form.choice(), by=by)
            auth.login(request, by.user)
            if model_waits:
                last = reverse("check-venture", args=[venture.pk])
            else:
                last = sessions.open_session(venture_id=venture.pk, by=by).get_absolute_url()
            limits = _then(reverse("starting-limits"), last)
            return redirect(_then(reverse("first-figures", args=[venture.pk]), limits))
    context = {
        "form": form,
        "speaker": model_form,
        "model_waits": model_waits,
        "variables": variables_in_force(),
    }
    return render(request, "config/operations/first_run.html", context)


@login_required
@require_http_methods(["GET", "POST"])
def first_figures(request: HttpRequest, venture_id: UUID) -> HttpResponse:
    venture = access.owned_venture(access.person(request), venture_id)
    form = FirstFiguresForm(request.POST or None, venture=venture)
    onward = next_page(request, "home")
    if form.is_valid():
        with errors_into(form):
            set_baseline(venture=venture, **form.cleaned_data, by=access.actor_of(request))
            return redirect(onward)
    context = {"form": form, "venture": venture, "onward": onward}
    return render(request, "config/operations/first_figures.html", context)


def _then(path: str, following: str) -> str:
    return f"{path}?{urlencode({'next': following})}"


@transaction.atomic
def _set_up(
    link: Invitation,
    user: User | None,
    *,
    name: str,
    password: str,
    venture: str,
    currency: str,
    time_zone: str | None,
) -> Venture:
    links.spend(link=link)
    user = user or accounts.create_account(name=name, role=Role.CHAIRMAN)
    accounts.set_sign_in(user=user, name=name, password=password)
    chairmen.update_chairman(by=Actor(user), currency=currency, time_zone=time_zone)
    first = user.chairman.ventures.filter(name__iexact=venture).first()
    return first or ventures.create_venture(by=Actor(user), name=venture)
