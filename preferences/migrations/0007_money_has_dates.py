import json
from decimal import Decimal
from typing import Any

from django.db import migrations, models

import preferences.models.fields


def fill_carried_over(apps: Any, schema_editor: Any) -> None:
    """Until now only a baseline's ledger entry said which commitments it left on top of it."""
    database = schema_editor.connection.alias
    entries = apps.get_model("preferences", "LedgerEntry").objects.using(database)
    baselines = apps.get_model("preferences", "Baseline").objects.using(database)
    for subject_id, body in list(entries.filter(kind="baseline").values_list("subject_id", "body")):
        if carried_over := json.loads(bytes(body))["content"]["carried_over"]:
            baselines.filter(pk=subject_id).update(carried_over=carried_over)


class Migration(migrations.Migration):
    dependencies = [
        ("preferences", "0006_no_email_column"),
    ]

    operations = [
        migrations.RemoveConstraint(
            model_name="decision",
            name="known_ruling",
        ),
        migrations.AddField(
            model_name="baseline",
            name="carried_over",
            field=models.JSONField(default=list, help_text="Decisions that it does not absorb."),
        ),
        migrations.AddField(
            model_name="baseline",
            name="cost_growth_pct",
            field=preferences.models.fields.AmountField(default=Decimal("0")),
        ),
        migrations.AddField(
            model_name="baseline",
            name="revenue_by_month",
            field=models.JSONField(default=list, help_text="Twelve decimals as text, or none."),
        ),
        migrations.AddField(
            model_name="baseline",
            name="revenue_growth_pct",
            field=preferences.models.fields.AmountField(default=Decimal("0")),
        ),
        migrations.AddField(
            model_name="commitment",
            name="agreed_on",
            field=models.DateField(null=True),
        ),
        migrations.AddField(
            model_name="commitment",
            name="last_change_on",
            field=models.DateField(null=True),
        ),
        migrations.AddField(
            model_name="commitment",
            name="lines",
            field=models.JSONField(
                default=list, help_text="Empty where the three amounts say it all."
            ),
        ),
        migrations.AddField(
            model_name="commitment",
            name="spent",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="commitment",
            name="stopped_in",
            field=models.PositiveBigIntegerField(null=True),
        ),
        migrations.AddField(
            model_name="commitment",
            name="stopped_on",
            field=models.DateField(null=True),
        ),
        migrations.AlterField(
            model_name="decision",
            name="decision",
            field=models.CharField(
                choices=[
                    ("proceed", "Proceed"),
                    ("pivot", "Pivot"),
                    ("fix", "Fix"),
                    ("kill", "Kill"),
                    ("pause", "Pause"),
                    ("decline", "Decline"),
                ],
                max_length=7,
            ),
        ),
        migrations.AlterField(
            model_name="decision",
            name="recommendation",
            field=models.CharField(
                choices=[
                    ("proceed", "Proceed"),
                    ("pivot", "Pivot"),
                    ("fix", "Fix"),
                    ("kill", "Kill"),
                    ("pause", "Pause"),
                    ("decline", "Decline"),
                ],
                max_length=7,
            ),
        ),
        migrations.AddConstraint(
            model_name="decision",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("decision__in", ["proceed", "pivot", "fix", "kill", "pause", "decline"])
                ),
                name="known_ruling",
            ),
        ),
        migrations.RunPython(fill_carried_over, migrations.RunPython.noop),
    ]
