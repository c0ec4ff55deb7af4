from django.db import migrations

from preferences.models.fields import StampField

CREATED = ("baseline", "preference", "venture", "waiver", "waiverending", "waiverreview")


class Migration(migrations.Migration):
    dependencies = [("preferences", "0011_agents")]

    # No column changes, and SQLite would copy each table and drop its triggers.
    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                *(
                    migrations.AlterField(model, "created_at", StampField(auto_now_add=True))
                    for model in CREATED
                ),
                migrations.AlterField(
                    "preference", "updated_at", StampField("changed", auto_now=True)
                ),
                migrations.AlterField(
                    "preferencechange", "created_at", StampField("when", auto_now_add=True)
                ),
            ]
        )
    ]
