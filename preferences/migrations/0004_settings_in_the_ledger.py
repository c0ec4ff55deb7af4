"""The first release wrote no entry for a chairman's settings or for a venture's new name.

Each gets one now, by the system, so that from here on the ledger alone says what they must be.
"""

import hashlib
import json
from typing import Any

from django.db import migrations
from django.utils import timezone
from django.utils.encoding import force_bytes

from preferences.ledger import canonical

DEFAULTS = {"currency": "USD", "number_format": "point", "time_zone": "UTC"}


def append(chairman: Any, kind: str, subject_id: Any, content: dict[str, str]) -> None:
    head = chairman.entries.order_by("-number").values_list("number", "hash").first()
    number, previous = head or (0, None)
    now = timezone.now()
    document = {
        "format": 1,
        "chairman": chairman.pk,
        "number": number + 1,
        "previous": previous,
        "kind": kind,
        "subject": subject_id,
        "at": now,
        "by": None,
        "token": None,
        "content": content,
    }
    body = canonical(document)
    chairman.entries.create(
        number=number + 1,
        kind=kind,
        subject_id=subject_id,
        body=body,
        hash=hashlib.sha256(body).hexdigest(),
        created_at=now,
    )


def first_recorded_name(chairman: Any, venture: Any) -> Any:
    first = venture.decisions.order_by("entry_number").values_list("pk", flat=True)[:1]
    mentions = chairman.entries.filter(subject_id__in=[venture.pk, *first]).order_by("number")
    body = mentions.values_list("body", flat=True).first()
    try:
        return json.loads(force_bytes(body))["content"]["venture_name"] if body else None
    except (LookupError, TypeError, ValueError):
        return None  # Verify names a damaged entry. It must not stop the upgrade.


def write_entries(apps: Any, schema_editor: Any) -> None:
    for chairman in apps.get_model("preferences", "Chairman").objects.all():
        held = {name: getattr(chairman, name) for name in DEFAULTS}
        # A decision fixes the currency, so one that differs from it was edited, and must show.
        decided_in = chairman.decisions.values_list("currency", flat=True).first()
        held["currency"] = decided_in or chairman.currency
        if changed := {name: value for name, value in held.items() if value != DEFAULTS[name]}:
            append(chairman, "settings", chairman.pk, changed)
        for venture in chairman.ventures.all():
            if first_recorded_name(chairman, venture) not in (None, venture.name):
                append(chairman, "venture_renamed", venture.pk, {"venture_name": venture.name})


class Migration(migrations.Migration):
    dependencies = [("preferences", "0003_signing_key")]

    operations = [migrations.RunPython(write_entries, migrations.RunPython.noop)]
