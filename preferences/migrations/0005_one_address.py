"""allauth's table becomes the only store of addresses.

In the first release the account's column was the truth, and allauth kept every address that had
once asked for a reset. So its rows are dropped, and made again from the column.
"""

from typing import Any

from django.db import migrations


def move_addresses(apps: Any, schema_editor: Any) -> None:
    addresses = apps.get_model("account", "EmailAddress").objects
    addresses.all().delete()
    for user in apps.get_model("preferences", "User").objects.exclude(email=""):
        addresses.create(user=user, email=user.email.lower(), primary=True)


def move_back(apps: Any, schema_editor: Any) -> None:
    users = apps.get_model("preferences", "User").objects
    for address in apps.get_model("account", "EmailAddress").objects.all():
        users.filter(pk=address.user_id).update(email=address.email)


class Migration(migrations.Migration):
    dependencies = [
        ("account", "0009_emailaddress_unique_primary_email"),
        ("preferences", "0004_settings_in_the_ledger"),
    ]

    operations = [migrations.RunPython(move_addresses, move_back)]
