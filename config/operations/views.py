"""The health check, the metrics, and the reply to a request that Django rejects."""

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.db import Error, connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from config.web.failures import failure, needs_token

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
            cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")
    except Error:
        return failure(503, "The database is down.")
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
    wrong_host = isinstance(exception, DisallowedHost)
    sentence = _WRONG_HOST if wrong_host else "The request could not be read, or was too large."
    if request.path.startswith("/api/"):
        return failure(400, sentence)
    page = {"heading": "That did not work", "sentence": sentence, "wrong_host": wrong_host}
    return HttpResponse(render_to_string("error.html", page), status=400)
