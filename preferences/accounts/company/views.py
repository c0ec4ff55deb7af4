"""Leaving for the provider, coming back, linking, and accepting an invitation."""

from allauth.account.decorators import reauthentication_required
from allauth.account.utils import get_next_redirect_url
from allauth.core import ratelimit
from allauth.socialaccount.providers.base import AuthProcess
from allauth.socialaccount.providers.oauth2.views import OAuth2CallbackView
from django.contrib import auth, messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from preferences.accounts import access, links
from preferences.accounts.company import returning, services
from preferences.accounts.company.provider import CompanyProvider, require_provider
from preferences.accounts.forms import NameForm
from preferences.errors import Conflict, Refused, TooOften
from preferences.models import Invitation


def _leave(request: HttpRequest, process: str, next_url: str | None = None) -> HttpResponse:
    """Answers with a page that moves on by itself.

    A browser holds every redirect after a form to the content policy's `form-action`, and nobody
    can list the hosts that a provider may pass a person through.
    """
    provider = CompanyProvider(request)
    if not ratelimit.consume(request, action="login"):
        raise TooOften("Wait a minute, then try again.")
    try:
        address = provider.redirect(request, process, next_url).url
    except Conflict as error:
        messages.error(request, str(error))
        return redirect(returning.starting_page(request, {"next": next_url}))
    response = render(request, "account/company/leaving.html", {"address": address})
    response["Refresh"] = f"0; url={address}"
    return response


@never_cache
@require_POST
def sign_in(request: HttpRequest) -> HttpResponse:
    return _leave(request, AuthProcess.LOGIN, get_next_redirect_url(request))


@never_cache
@require_GET
def callback(request: HttpRequest) -> HttpResponse:
    endpoints = CompanyProvider(request).get_oauth2_adapter(request)
    response: HttpResponse = OAuth2CallbackView.adapter_view(endpoints)(request)
    return response


@login_required
@never_cache
@require_http_methods(["GET", "POST"])
def manage(request: HttpRequest) -> HttpResponse:
    require_provider()
    response: HttpResponse = _manage(request)
    return response


@reauthentication_required(allow_get=False)  # type: ignore[untyped-decorator]
def _manage(request: HttpRequest) -> HttpResponse:
    """A link is one more way in, so changing it takes the password."""
    if "link" in request.POST:
        return _leave(request, AuthProcess.CONNECT)
    if "unlink" in request.POST:
        services.unlink(by=access.actor_of(request))
        messages.success(request, "Your company sign-in is unlinked.")
        return redirect("account")
    return render(request, "account/company/manage.html")


@never_cache
@require_http_methods(["GET", "POST"])
def join(request: HttpRequest, secret: str) -> HttpResponse:
    """The provider has vouched for an invited person, who now chooses their name."""
    invitation = links.find_link(Invitation, secret, invited_by__is_active=True)
    identity = returning.invited_identity(request)
    if identity is None or request.user.is_authenticated:
        return redirect("join", secret)
    form = NameForm(request.POST or None, initial={"name": identity.name})
    if form.is_valid():
        try:
            user = services.join(invitation=invitation, identity=identity, **form.cleaned_data)
        except (Conflict, Refused) as error:
            form.add_error("name", str(error))
        else:
            del request.session[returning.INVITED]
            auth.login(request, user)
            return redirect("home")
    context = {"form": form, "identity": identity, "secret": secret}
    return render(request, "account/company/join.html", context)
