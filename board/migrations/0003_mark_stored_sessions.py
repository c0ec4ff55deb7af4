"""Works out, for sessions already stored, where they turned private and what a retry replaced."""

from django.apps.registry import Apps
from django.db import migrations
from django.db.models import Max, Min, Q


def mark_private(apps: Apps, schema_editor: object) -> None:
    sessions = apps.get_model("board", "Session").objects
    messages = apps.get_model("board", "Message").objects
    private = messages.filter(Q(speaker="taylor") | Q(points_to_help=True))
    for row in private.values("session").annotate(first=Min("exchange__number")):
        sessions.filter(pk=row["session"]).update(private_from=row["first"])
    # When she sat down was not stored. If she never spoke, it may have been at the start.
    spoke = messages.filter(speaker="taylor").values("session")
    sessions.filter(taylor_joined=True).exclude(pk__in=spoke).update(private_from=1)


def mark_replaced(apps: Apps, schema_editor: object) -> None:
    """Speeches did not keep their attempt, but one that broke off ends the attempt it was in."""
    for exchange in apps.get_model("board", "Exchange").objects.filter(attempt__gt=1):
        speeches = exchange.messages.exclude(speaker="user")
        last = speeches.aggregate(number=Max("number", default=0))["number"]
        if broken := speeches.filter(state="cut_short", number__lt=last).order_by("number").last():
            speeches.filter(number__lte=broken.number).update(replaced=True)


class Migration(migrations.Migration):
    dependencies = [("board", "0002_replaced_and_private")]

    operations = [
        migrations.RunPython(mark_private, migrations.RunPython.noop),
        migrations.RunPython(mark_replaced, migrations.RunPython.noop),
    ]
