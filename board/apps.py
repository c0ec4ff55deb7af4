from django.apps import AppConfig


class BoardConfig(AppConfig):
    name = "board"

    def ready(self) -> None:
        from board.prompts.terms import DIRECT_AFTER
        from preferences import keys

        keys.register(
            keys.KnownKey(
                DIRECT_AFTER,
                "Exchanges before members can be asked directly",
                keys.Number(least=0, most=1000, whole=True),
                help="Mary keeps the floor for this many exchanges of each session.",
                default=0,
                group="The board",
            )
        )
