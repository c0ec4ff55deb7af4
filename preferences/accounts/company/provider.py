"""The provider that the settings name, as allauth needs it."""

from typing import Any
from urllib.parse import urlsplit

from allauth.socialaccount.models import SocialApp
from allauth.socialaccount.providers.oauth2.client import OAuth2Error
from allauth.socialaccount.providers.openid_connect.provider import OpenIDConnectProvider
from allauth.socialaccount.providers.openid_connect.views import OpenIDConnectOAuth2Adapter
from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse
from requests import RequestException

from preferences.base.text import clean_line
from preferences.errors import Conflict, Missing

_LONGEST_SUBJECT = 191  # allauth's column.


def provider_host() -> str:
    """What a page calls the provider. Empty if there is none."""
    return urlsplit(settings.BOARDROOM_OIDC_ISSUER).hostname or ""


def require_provider() -> None:
    if not settings.BOARDROOM_OIDC_ISSUER:
        raise Missing("This installation has no company sign-in.")


class CompanyEndpoints(OpenIDConnectOAuth2Adapter):  # type: ignore[misc]
    @property
    def openid_config(self) -> dict[str, Any]:
        try:
            config: dict[str, Any] = super().openid_config
        except RequestException as error:
            raise Conflict(
                f"{provider_host()} does not answer as an OpenID provider. Try again, or ask "
                "whoever runs Boardroom to check BOARDROOM_OIDC_ISSUER."
            ) from error
        # allauth holds a token to the issuer that this document names, whichever that is.
        if (named := str(config.get("issuer"))).rstrip("/") != self.provider_id:
            raise Conflict(
                f"The provider calls itself {clean_line(named)[:200]}, which is not "
                "BOARDROOM_OIDC_ISSUER. Ask whoever runs Boardroom to correct that."
            )
        # The standard's default, which allauth lacks.
        return {"token_endpoint_auth_methods_supported": ["client_secret_basic"]} | config

    def get_callback_url(self, request: HttpRequest, app: SocialApp) -> str:
        return request.build_absolute_uri(reverse("company-callback"))


class CompanyProvider(OpenIDConnectProvider):  # type: ignore[misc]
    """Its id is the issuer, so a subject of another issuer can never match a stored link."""

    oauth2_adapter_class = CompanyEndpoints

    def __init__(self, request: HttpRequest | None) -> None:
        require_provider()
        app = SocialApp(
            provider=self.id,
            provider_id=settings.BOARDROOM_OIDC_ISSUER,
            name=provider_host(),
            client_id=settings.BOARDROOM_OIDC_CLIENT_ID,
            secret=settings.BOARDROOM_OIDC_CLIENT_SECRET,
            settings={
                "server_url": settings.BOARDROOM_OIDC_ISSUER,
                "oauth_pkce_enabled": True,
                # Only the ID token is checked for its issuer, its audience and its age.
                "fetch_userinfo": False,
            },
        )
        super().__init__(request, app=app)

    def extract_uid(self, data: dict[str, Any]) -> str:
        subject = str(data.get("id_token", {}).get("sub", ""))
        if not 0 < len(subject) <= _LONGEST_SUBJECT:
            raise OAuth2Error("No ID token with a usable subject")
        return subject

    def extract_extra_data(self, data: dict[str, Any]) -> dict[str, str]:
        """Only what helps a person to recognise the link. No account is ever found by it."""
        claims = data["id_token"]
        label = claims.get("email") or claims.get("preferred_username") or ""
        name = claims.get("name") or str(label).partition("@")[0]
        return {"label": clean_line(str(label))[:254], "name": clean_line(str(name))[:150]}
