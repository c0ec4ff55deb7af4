"""How verify, export, replay and the auditor's list grow from 10,000 to 100,000 decisions.

    python benchmarks/ledger_scale.py [SMALL LARGE]

Each size gets a scratch SQLite database (100,000 decisions take about 1.5 GB), and each job a
process of its own, so that its peak memory is its own. Times are CPU time, and a list's is the best
of 45 requests.
"""

import copy
import hashlib
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
import uuid
from datetime import timedelta
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from benchmarks.rig.processes import clean_environment

LIMITS = {
    "risk.max_drawdown_pct": 15,
    "budget.max_monthly_usd": 5000,
    "budget.max_one_off": 10_000,
    "finance.min_runway_months": 6,
    "finance.min_gross_margin_pct": 40,
}
JOBS = ("verify", "export", "verify-export", "replay")
LISTS = (
    "/audit/",
    "/audit/?verdict=fail",
    "/audit/?overridden=true&key=budget.max_one_off",
    "/admin/preferences/decision/",
)


def seed(count):
    """Record 40 decisions as the product does, then repeat them with new ids and times.

    The verify job fails if this builds anything that the product would not have.
    """
    from django.core.management import call_command
    from django.db import transaction

    from preferences import decisions, ledger, store
    from preferences.accounts import services as accounts
    from preferences.models import Actor, Commitment, Decision, LedgerEntry, Role
    from preferences.ventures import positions
    from preferences.ventures import services as ventures

    call_command("migrate", verbosity=0)
    chairman = accounts.create_account(name="ada", role=Role.CHAIRMAN).chairman
    accounts.create_account(name="auditor", role=Role.AUDITOR)
    for key, value in LIMITS.items():
        store.set_preference(chairman=chairman, key=key, value=value).unwrap()
    models = []
    for n in range(40):
        venture = ventures.create_venture(by=Actor(chairman.user), name=f"Venture {n}")
        positions.set_baseline(
            venture=venture, cash=90_000, monthly_cost=1000, by=Actor(chairman.user)
        )
        figures = {"monthly_cost": 120 * n, "one_off_cost": 300 * n, "drawdown_pct": n % 17}
        models.append(
            decisions.record_decision(
                venture=venture,
                title=f"Option {n}",
                figures=figures | ({"gross_margin_pct": 55} if n % 9 else {}),
                decision="proceed" if n % 4 else "pause",
                override_reason="The season starts next month.",
                by=chairman.user,
            )
        )
    head = models[-1].entry
    for start in range(len(models), count, 1000):
        rows, entries, commitments = [], [], []
        for n in range(start, min(start + 1000, count)):
            model = models[n % len(models)]
            old, at = model.entry, head.created_at + timedelta(milliseconds=1)
            row = Decision(**{f.attname: getattr(model, f.attname) for f in Decision._meta.fields})
            row.pk, row.created_at, row.entry_number = uuid.uuid4(), at, head.number + 1
            body = old.body.replace(
                b'"number":%d,' % old.number, b'"number":%d,' % row.entry_number
            )
            if not hasattr(old, "previous"):
                old.previous = old.document["previous"]
            for was, now in (
                (model.pk, row.pk),
                (model.created_at, at),
                (old.created_at, at),
                (old.previous, head.hash),
            ):
                body = body.replace(ledger.canonical(was), ledger.canonical(now))
            head = LedgerEntry(
                chairman=chairman,
                number=row.entry_number,
                kind="decision",
                subject_id=row.pk,
                body=body,
                hash=hashlib.sha256(body).hexdigest(),
                created_at=at,
            )
            rows.append(row)
            if hasattr(model, "commitment"):
                commitments.append(copy.copy(model.commitment))
                commitments[-1].decision = row
            entries.append(head)
        with transaction.atomic():
            Decision.objects.bulk_create(rows)
            Commitment.objects.bulk_create(commitments)
            LedgerEntry.objects.bulk_create(entries)


def run_job(job, count):
    from django.conf import settings

    from preferences.accounts import access
    from preferences.audit.replay import Replay
    from preferences.chains.offline import verify_export
    from preferences.ledger.export import write_export
    from preferences.ledger.verify import verify_database

    path, chairmen = settings.DATA_DIR / "ledger.jsonl", list(access.all_chairmen())
    started = time.process_time()
    if job == "export":
        with path.open("wb") as file:
            assert write_export(file, chairmen) > count
    elif job == "replay":
        replay = Replay(chairman=chairmen[0], changes={"budget.max_monthly_usd": 3000})
        assert sum(1 for _ in replay) > 0
        assert replay.checked == count
    else:
        with path.open("a+b") as file:
            file.seek(0)
            report = verify_database(chairmen) if job == "verify" else verify_export(file)
        assert report.intact, report.faults
        assert report.entries > count
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
    return {"seconds": time.process_time() - started, "megabytes": megabytes}


def time_lists():
    from django.test import Client

    from preferences.models import User

    client, best = Client(headers={"Host": "localhost"}), {}
    client.force_login(User.objects.get(username="auditor"))
    for path in LISTS:
        times = []
        for _ in range(15):
            started = time.process_time()
            response = client.get(path)
            times.append(time.process_time() - started)
            assert response.text.count(">Option ") == 50
        best[path] = min(times)
    return best


def in_a_process(folder, job, count):
    env = clean_environment(BOARDROOM_DATA_DIR=str(folder))
    command = [sys.executable, __file__, "--job", job, str(count)]
    return json.loads(subprocess.check_output(command, env=env))


def main(small=10_000, large=100_000):
    with tempfile.TemporaryDirectory() as scratch:

        def both(job):
            return [in_a_process(Path(scratch, str(count)), job, count) for count in (small, large)]

        both("seed")
        print(f"{'':<48}{small:>18,}{large:>18,}   time  memory")
        for job in JOBS:
            one, two = both(job)
            cells = "".join(f"{r['seconds']:>9.2f} s{r['megabytes']:>4.0f} MB" for r in (one, two))
            ratios = [two[name] / one[name] for name in ("seconds", "megabytes")]
            print(f"{job:<48}{cells}{ratios[0]:>6.1f}x{ratios[1]:>7.2f}x", flush=True)
        rounds = [both("lists") for _ in range(3)]  # In turns, so that a busy moment hits both.
        one, two = ({path: min(r[n][path] for r in rounds) for path in LISTS} for n in (0, 1))
        for path in LISTS:
            cells = "".join(f"{r[path] * 1000:>15.1f} ms" for r in (one, two))
            print(f"{path:<48}{cells}{two[path] / one[path]:>6.2f}x")


if __name__ == "__main__":
    if sys.argv[1:2] == ["--job"]:
        import django

        os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
        django.setup()
        name, size = sys.argv[2], int(sys.argv[3])
        work = {"seed": lambda: seed(size), "lists": time_lists}
        print(json.dumps(work.get(name, lambda: run_job(name, size))()))
    else:
        main(*map(int, sys.argv[1:]))
