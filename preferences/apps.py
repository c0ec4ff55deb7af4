from django.apps import AppConfig
from django.db.models.signals import post_migrate


class PreferencesConfig(AppConfig):
    name = "preferences"

    def ready(self) -> None:
        from preferences.ledger import triggers

        post_migrate.connect(triggers.install, sender=self)
