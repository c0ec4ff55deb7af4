"""Prometheus metrics, and the middleware that counts requests. No label names a person."""

import logging
import time
from collections.abc import Callable, Iterator
from datetime import timedelta

from django.db import DatabaseError
from django.http import HttpRequest, HttpResponseBase
from django.utils import timezone
from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from board.exchange import control
from board.jobs.usage import usage_since
from board.streaming.hub import hub
from config.logs import route_of

View = Callable[[HttpRequest], HttpResponseBase]
request_log = logging.getLogger("boardroom.requests")
registry = CollectorRegistry()
_METHODS = {"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"}
_requests = Counter(
    "boardroom_requests", "Requests answered.", ["route", "method", "status"], registry=registry
)
_seconds = Histogram(
    "boardroom_request_seconds",
    "Time until a reply begins.",
    ["route"],
    buckets=(0.025, 0.1, 0.5, 2, 10, 60),
    registry=registry,
)


class _BoardCollector(Collector):
    def collect(self) -> Iterator[GaugeMetricFamily]:
        yield _gauge("exchanges_running", "In this process.", control.running_count())
        yield _gauge("listeners", "Open pages and streams, in this process.", hub.listener_count)
        try:
            day = usage_since(timezone.now() - timedelta(days=1))
        except DatabaseError:
            day = None
        yield _gauge("database_up", "Whether the database answered.", day is not None)
        if day is None:
            return
        yield _gauge("day_sessions", "Sessions active in the last day.", day.sessions)
        yield _gauge("day_model_requests", "Requests to the model in the last day.", day.requests)
        if day.mean_first_word_ms is not None:
            wait = day.mean_first_word_ms / 1000
            yield _gauge("day_first_word_seconds", "The model's mean, in the last day.", wait)
        tokens = GaugeMetricFamily("boardroom_day_tokens", "In the last day.", labels=["kind"])
        for kind in ("input", "output", "cache_read", "cache_write"):
            tokens.add_metric([kind], getattr(day, f"{kind}_tokens"))
        yield tokens


def _gauge(name: str, meaning: str, value: float) -> GaugeMetricFamily:
    return GaugeMetricFamily(f"boardroom_{name}", meaning, value)


registry.register(_BoardCollector())
ProcessCollector(registry=registry)


def count_requests(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponseBase:
        began = time.perf_counter()
        response = get_response(request)
        seconds = time.perf_counter() - began
        route = route_of(request)
        status = response.status_code
        method = request.method if request.method in _METHODS else "other"
        _requests.labels(route, method, status).inc()
        _seconds.labels(route).observe(seconds)
        fields = {"method": method, "route": route, "status": status, "ms": round(seconds * 1000)}
        request_log.info("A request was answered", extra={"fields": fields})
        return response

    return middleware
