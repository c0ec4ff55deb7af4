"""How often code alone reads a founder's message right, asks about it, or reads it wrongly.

    python -m benchmarks.plan_reading [TABLE]

The default table is one that the reader was not tuned on. Mending the reader for one of its
messages spends it, so this prints only counts. The messages are model-written and model-labelled.

In a table, ">>" leads a later message. A reading is "none" (no plan), "ask" (the words do not give
the figure), or parts such as "cost 900 @5 x6": 900 a month, from five months after October 2026,
for six months. "|" leads another reading that is right too. A missed plan counts as wrong, and a
question is never counted as right.
"""

import csv
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date
from pathlib import Path

from benchmarks.rig.in_process import scratch_installation
from preferences.base.amounts import Notation
from preferences.forecast import Line

TODAY = date(2026, 10, 14)
UNSEEN = Path(__file__).with_name("plan_reading.tsv")
FIGURES = {
    "cost": "monthly_cost",
    "revenue": "monthly_revenue",
    "once": "one_off_cost",
    "cash": "cash_in",
}
_PART = re.compile(r"(\w+) (-?[\d.]+)(?: @(\d+))?(?: x(\d+))?")
_HORIZON = 150

#: A figure's name, its amount, the month in which it starts, and how many it lasts if it ends.
Part = tuple[str, float, int, int | None]


def rows_of(table: Path) -> list[dict[str, str]]:
    lines = table.read_text("utf-8").splitlines()
    return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def outcome(row: dict[str, str]) -> str:
    """Right, asked or wrong."""
    from board.plans.preview import is_settled, schedule_of
    from board.plans.reading.amounts import PlanAmount
    from board.plans.reading.plan import read_plan
    from board.plans.reading.revising import plan_after

    notation = Notation(*row["notation"].split())
    earlier: list[PlanAmount] = []
    plan: list[PlanAmount] = []
    for number, text in enumerate(row["message"].split(" >> "), 1):
        written = [replace(one, message=number) for one in read_plan(text, notation, TODAY)]
        plan = plan_after(text, written, earlier, TODAY) or []
        earlier = plan or earlier
    if not is_settled(plan):
        return "asked"

    found = _by_month(_parts_of(schedule_of(plan, TODAY)))
    for reading in row["reading"].split(" | "):
        wanted = _by_month(_parts_in(reading))
        if reading != "ask" and all(abs(found[key] - wanted[key]) < 1 for key in {*found, *wanted}):
            return "right"
    return "wrong"


def _parts_in(reading: str) -> Iterator[Part]:
    for name, amount, start, months in _PART.findall(reading):
        yield name, float(amount), int(start or 0), int(months) if months else None


def _parts_of(lines: Iterable[Line]) -> Iterator[Part]:
    for line in lines:
        first = line.first_day(TODAY)
        start = (first.year - TODAY.year) * 12 + first.month - TODAY.month
        months = max(round((line.ends_on - first).days / 30.4), 1) if line.ends_on else None
        for name, figure in FIGURES.items():
            yield name, float(getattr(line, figure)), start, months


def _by_month(parts: Iterable[Part]) -> defaultdict[tuple[str, int], float]:
    sums: defaultdict[tuple[str, int], float] = defaultdict(float)
    for name, amount, start, months in parts:
        end = start + 1 if name in ("once", "cash") else start + months if months else _HORIZON
        for month in range(start, end):
            sums[name, month] += amount
    return sums


def main() -> None:
    with scratch_installation():
        rows = rows_of(Path(sys.argv[1]) if sys.argv[1:] else UNSEEN)
        with_a_plan = [row for row in rows if "none" not in row["reading"]]
        for name, group in (("all", rows), ("with a plan", with_a_plan)):
            counts = Counter(map(outcome, group))
            shares = (
                f"{counts[kind]} {kind} ({counts[kind] / len(group):.0%})"
                for kind in ("right", "asked", "wrong")
            )
            print(f"{name}, {len(group)}: {', '.join(shares)}")


if __name__ == "__main__":
    main()
