from django.contrib import admin
from django.urls import include, path, re_path

from board.mcp import views as mcp
from config import api
from config.operations import first_run, views

admin.autodiscover()

handler400 = views.bad_request
handler500 = views.server_error
urlpatterns = [
    path("", include("board.urls")),
    path("", include("coordinator.urls")),
    path("", include("preferences.urls")),
    path("accounts/", include("config.web.account_urls")),
    path("admin/", admin.site.urls),
    path("api/v1/", api.api.urls),
    re_path(r"^api/", api.no_such_route),
    path("first-run/<str:secret>/", first_run.first_run, name="first-run"),
    path("ventures/<uuid:venture_id>/start/", first_run.first_figures, name="first-figures"),
    path("healthz", views.healthz, name="healthz"),
    path("mcp", mcp.endpoint, name="mcp"),
    path("mcp/", mcp.endpoint),
    path("metrics", views.metrics, name="metrics"),
]
