from django.apps import AppConfig

from board.members.keys import KEYS
from preferences.keys import register


class BoardConfig(AppConfig):
    name = "board"

    def ready(self) -> None:
        register(*KEYS)
