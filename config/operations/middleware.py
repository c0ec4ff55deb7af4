from django.http import HttpRequest
from django.utils.deprecation import MiddlewareMixin

_PROBES = ("/healthz", "/metrics")


class ProbeHostMiddleware(MiddlewareMixin):
    """A load balancer and Prometheus call each process by its own address, not the public one.

    Neither reply holds a link or depends on a cookie, so the host does not matter there.
    """

    def process_request(self, request: HttpRequest) -> None:
        if request.path in _PROBES:
            request.META["HTTP_HOST"] = "localhost"
