from typing import Any

from django.db import migrations


def close_corrected(apps: Any, schema_editor: Any) -> None:
    """A decision used to stay reopened after a newer outcome had crossed nothing."""
    outcomes = apps.get_model("preferences", "Outcome").objects.order_by("-entry_number")
    for review in apps.get_model("preferences", "Review").objects.exclude(reopened_at=None):
        latest = outcomes.filter(decision=review.pk).first()
        if latest and not latest.crossed:
            review.reopened_at = None
            review.save(update_fields=["reopened_at"])


class Migration(migrations.Migration):
    dependencies = [("preferences", "0007_money_has_dates")]

    operations = [migrations.RunPython(close_corrected, migrations.RunPython.noop)]
