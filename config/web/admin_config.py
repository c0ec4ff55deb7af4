from typing import Any

from django.contrib.admin import autodiscover, site
from django.contrib.admin.apps import SimpleAdminConfig
from django.core import checks


class BoardroomAdminConfig(SimpleAdminConfig):
    """The admin's pages are loaded with the URLs, and not at the start of every command."""

    default_site = "config.web.admin_site.BoardroomAdminSite"

    def ready(self) -> None:
        super().ready()
        checks.register(_check_pages, checks.Tags.admin)


def _check_pages(app_configs: Any, **options: Any) -> list[Any]:
    autodiscover()
    return site.check(app_configs)
