from collections.abc import Sequence

from django.contrib.auth.decorators import login_required
from django.urls import URLPattern, URLResolver, include, path


def _require_login(patterns: Sequence[URLPattern | URLResolver]) -> None:
    """The board has no public page. Saying so here means that no new view can forget it."""
    for pattern in patterns:
        if isinstance(pattern, URLResolver):
            _require_login(pattern.url_patterns)
        else:
            pattern.callback = login_required(pattern.callback)


urlpatterns = [
    path("", include("board.home.urls")),
    path("", include("board.documents.urls")),
    path("", include("board.proposals.urls")),
    path("ventures/", include("board.ventures.urls")),
    path("ventures/<uuid:venture_id>/", include("board.updates.urls")),
    path("sessions/", include("board.sessions.urls")),
    path("sessions/<uuid:session_id>/", include("board.session_page.urls")),
    path("members/", include("board.members.urls")),
    path("model/", include("board.model_settings.urls")),
    path("sample/", include("board.sample.urls")),
]
_require_login(urlpatterns)
