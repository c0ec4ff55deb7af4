from typing import Any

import django.db.models.deletion
from django.db import migrations, models


def name_the_boards(apps: Any, schema_editor: Any) -> None:
    """Until now the author's board cast every vote, whoever called it."""
    proposals = apps.get_model("board", "Proposal").objects.filter(pk=models.OuterRef("proposal"))
    author = models.Subquery(proposals.values("author__username")[:1])
    apps.get_model("board", "Vote").objects.update(board_of=author)


class Migration(migrations.Migration):
    dependencies = [
        ("board", "0003_mark_stored_sessions"),
    ]

    operations = [
        migrations.AddField(
            model_name="ballot",
            name="written_by",
            field=models.CharField(blank=True, help_text="Empty for the roster's.", max_length=150),
        ),
        migrations.AddField(
            model_name="proposal",
            name="replaced_by",
            field=models.ForeignKey(
                blank=True,
                help_text="A newer draft from the same session.",
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="replaces",
                to="board.proposal",
            ),
        ),
        migrations.AddField(
            model_name="vote",
            name="board_of",
            field=models.CharField(blank=True, help_text="Who seated the voters.", max_length=150),
        ),
        migrations.AlterField(
            model_name="proposal",
            name="status",
            field=models.CharField(
                choices=[
                    ("draft", "Draft"),
                    ("submitted", "Submitted"),
                    ("returned", "Returned"),
                    ("withdrawn", "Withdrawn"),
                    ("decided", "Decided"),
                    ("replaced", "Replaced"),
                ],
                default="draft",
                max_length=9,
            ),
        ),
        migrations.RunPython(name_the_boards, migrations.RunPython.noop),
    ]
