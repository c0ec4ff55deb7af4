from dataclasses import replace
from typing import Any

from django.apps import AppConfig

from coordinator.profile.keys import KEYS
from preferences.keys import register


class CoordinatorConfig(AppConfig):
    name = "coordinator"

    def ready(self) -> None:
        register(*(replace(known, after_change=_follow_directives) for known in KEYS))


def _follow_directives(chairman: Any) -> None:
    # Learning needs numpy and pydantic, which every command would otherwise load.
    from coordinator.profile.inference import follow_directives

    follow_directives(chairman)
