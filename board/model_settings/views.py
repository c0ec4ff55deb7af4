"""The Model page, and the line on other pages that names the model."""

from dataclasses import asdict
from typing import Any

from asgiref.sync import sync_to_async
from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from board.access import aperson
from board.llm.choice import ModelChoice, model_store, variables_in_force
from board.llm.current import model_status
from board.llm.interface import FACILITATOR
from board.llm.local import catalogue
from board.llm.providers import CLAUDE, PROVIDERS
from board.members.roster import DEFAULT_SEATS, roster
from board.model_settings import services
from preferences.accounts.access import actor_of, person, require_superuser
from preferences.errors import Refused

_BALLOT = "ballot_"


class SpeakerForm(forms.Form):
    """How the board should speak. The first run asks only this much."""

    hosted = forms.TypedChoiceField(
        choices=[("no", "no"), ("yes", "yes")], coerce=lambda value: value == "yes", initial="no"
    )
    provider = forms.TypedChoiceField(
        choices=[(key, provider.label) for key, provider in PROVIDERS.items()],
        required=False,
        empty_value=CLAUDE,
    )
    api_key = forms.CharField(
        label="API key",
        required=False,
        max_length=500,
        widget=forms.PasswordInput({"autocomplete": "off"}),
        help_text="It is kept in the data folder, and never shown again.",
    )
    model = forms.CharField(
        label="Model name",
        required=False,
        max_length=200,
        help_text="As the provider lists it. Only Claude has a default.",
    )
    base_url = forms.CharField(
        label="Server address",
        required=False,
        max_length=500,
        help_text="Leave it empty for the provider's usual address.",
    )

    @property
    def addresses(self) -> dict[str, str]:
        return {key: provider.address for key, provider in PROVIDERS.items()}

    @property
    def local_default(self) -> dict[str, str]:
        names = catalogue.default_names(model_store())
        size = catalogue.DOWNLOAD_SIZES.get(names[0], "already here")
        if catalogue.CONVERTED in names[1:]:
            size += f", or up to {catalogue.DOWNLOAD_SIZES[catalogue.CONVERTED]} if that is refused"
        return {"name": names[0], "size": size}

    def choice(self) -> ModelChoice:
        given = dict(self.cleaned_data)
        ballots = [name for name in given if name.startswith(_BALLOT)]
        pairs = tuple((name.removeprefix(_BALLOT), given.pop(name)) for name in ballots)
        return ModelChoice(**given, ballot_models=pairs)

    def clean(self) -> None:
        if not self.errors:
            try:
                services.checked_choice(self.choice())
            except Refused as error:
                self.add_error(None, str(error))


class ModelForm(SpeakerForm):
    local_model = forms.CharField(
        label="Another model",
        required=False,
        max_length=500,
        widget=forms.TextInput({"list": "local-models"}),
        help_text="Optional: a name on the Hugging Face hub, a folder, or a GGUF file.",
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        saved = dict(services.current_choice().ballot_models)
        voters = {key: roster()[key].name for key in DEFAULT_SEATS if key != FACILITATOR}
        # The API can name a model for any member, and saving the page must not drop it.
        for key in voters | saved:
            self.fields[f"{_BALLOT}{key}"] = forms.CharField(
                label=voters.get(key, key), required=False, max_length=200, initial=saved.get(key)
            )

    @property
    def ballot_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name.startswith(_BALLOT)]


@sensitive_post_parameters("api_key")
@require_http_methods(["GET", "POST"])
def page(request: HttpRequest) -> HttpResponse:
    require_superuser(person(request))
    saved = services.current_choice()
    initial = asdict(saved) | {"hosted": "yes" if saved.hosted else "no", "api_key": ""}
    form = ModelForm(request.POST or None, initial=initial)
    if form.is_valid():
        services.choose_model(choice=form.choice(), by=actor_of(request))
        messages.success(request, "Saved. It applies from the next exchange.")
        return redirect("model")
    context = {
        "form": form,
        "model": model_status(),
        "has_key": bool(saved.api_key),
        "variables": variables_in_force(),
        "sizes": catalogue.DOWNLOAD_SIZES,
    }
    return render(request, "board/model_settings/page.html", context)


@sensitive_post_parameters("api_key")
@require_POST
async def trial(request: HttpRequest) -> HttpResponse:
    require_superuser(await aperson(request))
    form = ModelForm(request.POST)
    if "hosted" not in request.POST:
        problem = await services.try_model()
    elif form.is_valid():
        problem = await services.try_model(services.checked_choice(form.choice()))
    else:
        problem = " ".join(str(error) for errors in form.errors.values() for error in errors)
    context = {"problem": problem}
    return await sync_to_async(render)(request, "board/model_settings/page.html#trial", context)


@require_GET
def status(request: HttpRequest) -> HttpResponse:
    return render(request, "board/model_settings/status.html", {"model": model_status()})
