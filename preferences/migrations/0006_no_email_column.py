from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("preferences", "0005_one_address")]

    operations = [
        migrations.AlterModelManagers(name="user", managers=[]),
        migrations.RemoveField(model_name="user", name="email"),
    ]
