from django.db import migrations, models

KINDS = ("input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens")


class Migration(migrations.Migration):
    dependencies = [("board", "0008_comments")]

    # The default comes second, so that stored sessions stay null: what they used is not known.
    operations = [
        operation
        for kind in KINDS
        for operation in (
            migrations.AddField("session", kind, models.PositiveBigIntegerField(null=True)),
            migrations.AlterField(
                "session", kind, models.PositiveBigIntegerField(null=True, default=0)
            ),
        )
    ]
