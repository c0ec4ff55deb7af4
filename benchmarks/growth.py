"""What pages and deciding cost at ten times the usual ventures, commitments and closes.

    python -m benchmarks.growth

Each size is measured twice: while all its commitments are live, and once a close has absorbed them.
Times are the median CPU time of a whole request, on SQLite. The sizes take turns, and each round
starts from the same rows. The exit code is 1 if a request costs over three times the usual.
"""

import argparse
import gc
import random
import shutil
import statistics
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from django.db import connection

from benchmarks.rig.in_process import scratch_installation
from benchmarks.rig.processes import hardware

SIZES = {"usual": (3, 110, 6), "tenfold": (30, 1100, 60)}
CASES = {"live": date(2027, 3, 29), "absorbed": date(2027, 4, 2)}
MOST = 3


@dataclass(frozen=True)
class Cost:
    seconds: float
    queries: int


def save(folder: Path, name: str) -> None:
    connection.close()
    shutil.copy(connection.settings_dict["NAME"], folder / name)


def load(folder: Path, name: str) -> None:
    connection.close()
    shutil.copy(folder / name, connection.settings_dict["NAME"])


def build(folder: Path) -> None:
    from django.core.management import call_command

    from benchmarks import companies

    call_command("migrate", verbosity=0)
    save(folder, "empty")
    for size, counts in SIZES.items():
        load(folder, "empty")
        user = companies.build(companies.Size(*counts))
        save(folder, f"{size}-live")
        with companies.on(CASES["absorbed"]):
            companies.close_march(user)
        save(folder, f"{size}-absorbed")


def requests(dice: random.Random) -> Iterator[tuple[str, int, Callable[[], object]]]:
    """Each one's name, the status that it must get, and the sending of it."""
    from django.test import Client
    from django.urls import reverse

    from benchmarks import companies
    from board.proposals.comparison import compare
    from board.sessions.services import open_session
    from preferences.accounts.services import issue_token
    from preferences.models import Actor, User

    user = User.objects.get(username="ada")
    venture = user.chairman.ventures.get(name="Venture 2")
    session = open_session(venture_id=venture.pk, by=Actor(user))
    browser = Client(headers={"Host": "localhost"})
    browser.handler.load_middleware()
    browser.force_login(user)
    yield "Home", 200, lambda: browser.get("/")
    yield "A venture's page", 200, lambda: browser.get(reverse("venture", args=[venture.pk]))
    yield "A session's page", 200, lambda: browser.get(session.get_absolute_url())

    proposal = companies.propose(venture, dice)
    companies.hold_vote(proposal, dice)
    shown = compare(proposal, user).readings[1]
    form = {
        "option": shown.option.pk,
        f"gate_version-{shown.option.pk}": shown.result.inputs.version(),
        "revision": proposal.revision,
        "decision": "proceed",
        "override_reason": companies.REASON,
        "review_date": "2027-09-01",
    }
    yield "Deciding a proposal", 302, lambda: browser.post(proposal.get_absolute_url(), form)

    token = issue_token(name="Benchmark", by=Actor(user))
    program = Client(headers={"Host": "localhost", "Authorization": f"Bearer {token}"})
    program.handler.load_middleware()
    body = companies.money(user.chairman.today(), dice, dated=True) | {
        "venture_id": venture.pk,
        "title": "Lease a van",
        "decision": "proceed",
        "override_reason": companies.REASON,
    }
    path = "/api/v1/decisions"
    yield "Deciding in the API", 201, lambda: program.post(path, body, "application/json")


def cost_of(send: Callable[[], object], status: int) -> Cost:
    queries = 0

    def count(execute, *arguments):
        nonlocal queries
        queries += 1
        return execute(*arguments)

    connection.close()  # The server opens one for each request.
    gc.collect()
    with connection.execute_wrapper(count):
        started = time.process_time()
        response = send()
        seconds = time.process_time() - started
    assert response.status_code == status, response.text
    return Cost(seconds, queries)


def measure(folder: Path, case: str, rounds: int) -> dict[str, list[Cost]]:
    """Each request's cost at each size."""
    from benchmarks import companies

    costs = defaultdict(lambda: defaultdict(list))
    with companies.on(CASES[case]):
        for number in range(rounds + 1):
            for size in SIZES:
                load(folder, f"{size}-{case}")
                for name, status, send in requests(random.Random(number)):
                    costs[name][size].append(cost_of(send, status))
            gc.freeze()  # As the server does with what its start has loaded.
    # The first round loads modules and templates.
    return {
        name: [
            Cost(statistics.median(cost.seconds for cost in each[1:]), each[-1].queries)
            for each in sizes.values()
        ]
        for name, sizes in costs.items()
    }


def report(folder: Path, rounds: int) -> bool:
    ratios = []
    for case in CASES:
        print(f"\n{f'Commitments {case}':<22}{'usual':>22}{'ten times':>22}")
        for name, (usual, tenfold) in measure(folder, case, rounds).items():
            cells = (f"{c.seconds * 1000:>7.0f} ms{c.queries:>4} queries" for c in (usual, tenfold))
            ratios.append(tenfold.seconds / usual.seconds)
            over = f"  over {MOST}×" if ratios[-1] > MOST else ""
            print(f"{name:<22}{''.join(cells)}{ratios[-1]:>7.2f}×{over}", flush=True)
    return max(ratios) <= MOST


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    options = parser.parse_args()
    print(hardware())
    for size, (ventures, commitments, closes) in SIZES.items():
        print(f"{size}: {ventures} ventures, {commitments:,} commitments, {closes} closes each")
    with scratch_installation() as folder:
        gc.set_threshold(5_000)  # As the server does.
        build(folder)
        sys.exit(0 if report(folder, options.rounds) else 1)


if __name__ == "__main__":
    main()
