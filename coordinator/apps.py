from django.apps import AppConfig

from coordinator.keys import KEYS
from preferences.keys import register


class CoordinatorConfig(AppConfig):
    name = "coordinator"

    def ready(self) -> None:
        register(*KEYS)
