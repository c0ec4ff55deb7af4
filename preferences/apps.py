from django.apps import AppConfig
from django.db.models.signals import post_migrate, pre_migrate


class PreferencesConfig(AppConfig):
    name = "preferences"

    def ready(self) -> None:
        from preferences.ledger import triggers

        pre_migrate.connect(triggers.lift_for_migrations, sender=self)
        post_migrate.connect(triggers.install, sender=self)
