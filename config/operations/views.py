"""The health check, the metrics, and the replies to a request that is rejected or that fails."""

import logging
import sys
import tempfile

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.db import Error, connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.crypto import constant_time_compare
from django.views import csrf, defaults
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from config.web.failures import failure, needs_token
from preferences.base.storage import Trouble, trouble_of

logger = logging.getLogger(__name__)

_PROBE_BYTES = 64 * 1024
_WRONG_HOST = (
    "Boardroom answers only at the address in its BOARDROOM_URL setting. "
    "Use that one, or ask whoever runs it to change the setting."
)


@never_cache
@require_safe
def healthz(request: HttpRequest) -> JsonResponse:
    """Redis and the model are left out: a process can serve without them."""
    try:
        with connection.cursor() as cursor:
            # It changes no row, but is refused wherever a write would be.
            cursor.execute("UPDATE django_migrations SET app = app WHERE id < 0")
        with tempfile.TemporaryFile(dir=settings.DATA_DIR) as file:
            file.write(bytes(_PROBE_BYTES))
    except (Error, OSError) as error:
        logger.error("The health check failed: %s", error)
        trouble = trouble_of(error)
        return failure(503, trouble.sentence if trouble else "The storage cannot be used.")
    return JsonResponse({"success": True})


@never_cache
@require_safe
def metrics(request: HttpRequest) -> HttpResponse:
    # Commands load this module too, and have no use for the library.
    from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest

    from config.metrics import registry

    if not (token := settings.BOARDROOM_METRICS_TOKEN):
        return failure(404, "Metrics are off until BOARDROOM_METRICS_TOKEN is set.")
    if not constant_time_compare(request.headers.get("Authorization", ""), f"Bearer {token}"):
        return needs_token("BOARDROOM_METRICS_TOKEN")
    return HttpResponse(generate_latest(registry), CONTENT_TYPE_PLAIN_0_0_4)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    """Unlike Django's own view, this explains a wrong host, which is a common mistake."""
    # Django takes any failure to save a session for a sign-out in another tab.
    if trouble := trouble_of(exception):
        logger.error("A request failed", exc_info=exception)
        return _storage_failure(request, trouble)
    wrong_host = isinstance(exception, DisallowedHost)
    sentence = _WRONG_HOST if wrong_host else "The request could not be read, or was too large."
    if request.path.startswith("/api/"):
        return failure(400, sentence)
    page = {"heading": "That did not work", "sentence": sentence, "wrong_host": wrong_host}
    return HttpResponse(render_to_string("error.html", page), status=400)


def refused_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    """Behind a proxy that BOARDROOM_URL does not name, no reloading would make a form work."""
    own = (f"{request.scheme}://{request.get_host()}", settings.BOARDROOM_URL)
    if request.headers.get("Origin", own[0]) in own:
        return csrf.csrf_failure(request, reason)
    sentence = f"The form was sent from another address. {_WRONG_HOST}"
    page = {"heading": "That did not work", "sentence": sentence, "wrong_host": True}
    return HttpResponse(render_to_string("error.html", page), status=403)


def server_error(request: HttpRequest) -> HttpResponse:
    """Django calls this while it handles the error, whether a view or a middleware raised it."""
    if trouble := trouble_of(sys.exception()):
        return _storage_failure(request, trouble)
    return defaults.server_error(request)


def _storage_failure(request: HttpRequest, trouble: Trouble) -> HttpResponse:
    if request.path.startswith("/api/"):
        return failure(503, trouble.sentence)
    if "HX-Request" in request.headers:
        return HttpResponse(trouble.sentence, "text/plain; charset=utf-8", status=503)
    # With no request, the page asks the database for nothing.
    page = {"heading": trouble.heading, "sentence": trouble.advice}
    return HttpResponse(render_to_string("error.html", page), status=503)
