from dataclasses import replace

from django.apps import AppConfig

from coordinator.profile.keys import KEYS
from preferences.keys import register


class CoordinatorConfig(AppConfig):
    name = "coordinator"

    def ready(self) -> None:
        from coordinator.profile.inference import follow_directives

        register(*(replace(known, after_change=follow_directives) for known in KEYS))
