from dataclasses import replace

from django.apps import AppConfig

from coordinator.keys import KEYS
from preferences.keys import register


class CoordinatorConfig(AppConfig):
    name = "coordinator"

    def ready(self) -> None:
        from coordinator.inference import follow_directives  # It needs the models loaded.

        register(*(replace(known, after_change=follow_directives) for known in KEYS))
