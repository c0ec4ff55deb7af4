"""The gate beside zen-engine, on the same eight limits and the same options.

    pip install zen-engine && python benchmarks/gate_speed.py

zen-engine gets the rules in both of its forms, each compiled once: an expression node, and a
decision table. Both sides derive the same figures and must agree on every verdict and breach.
The gate also validates each figure and writes a sentence for each finding; zen-engine does not.

The dated check has a schedule of 24 lines, on a venture with growth and 100 dated commitments. Its
position is read once, as a page or a sheet reads it. "With its position" reads it every time.
"""

import json
import random
import sys
import time
from datetime import date, timedelta
from decimal import Decimal
from itertools import pairwise
from pathlib import Path

import zen

sys.path.insert(0, str(Path(__file__).parents[1]))

from preferences import forecast, gate

LIMITS = {
    "risk.max_drawdown_pct": 15,
    "budget.max_monthly_usd": 5000,
    "budget.max_one_off": 10_000,
    "finance.min_runway_months": 6,
    "finance.min_gross_margin_pct": 40,
    "finance.max_breakeven_months": 18,
    "finance.min_ltv_cac": 3,
    "portfolio.max_monthly": 9000,
}
CASH, COST, REVENUE, OTHERS = 40_000, 1500, 500, 3500
TODAY = date(2026, 12, 15)
DERIVED = {
    "total_monthly_cost": f"({COST} + monthly_cost)",
    "runway_months": f"(({CASH} - one_off_cost) / ({COST} + monthly_cost - {REVENUE}))",
    "ltv_cac": "(ltv / cac)",
}


def options(count):
    draw = random.Random(1).randint
    return [
        {
            "monthly_cost": draw(0, 4500),
            "one_off_cost": draw(0, 12_000),
            "drawdown_pct": draw(0, 17),
            "gross_margin_pct": draw(35, 80),
            "breakeven_months": draw(1, 20),
            "ltv": draw(400, 2000),
            "cac": draw(50, 250),
        }
        for _ in range(count)
    ]


def breaches():
    for key, limit in LIMITS.items():
        kind = gate.LIMITS[key]
        actual = DERIVED.get(kind.figure, kind.figure)
        actual += f" + {OTHERS}" if key == "portfolio.max_monthly" else ""
        yield key, f"{actual} {'>' if kind.op == '<=' else '<'} {limit}"


def compiled(kind, content):
    nodes = [
        {"id": "in", "name": "in", "type": "inputNode"},
        {"id": "rules", "name": "rules", "type": kind, "content": content},
        {"id": "out", "name": "out", "type": "outputNode"},
    ]
    edges = [
        {"id": a["id"], "sourceId": a["id"], "targetId": b["id"], "type": "edge"}
        for a, b in pairwise(nodes)
    ]
    return zen.ZenEngine().create_decision(json.dumps({"nodes": nodes, "edges": edges}))


def verdict_of(breached):
    return "kill" if "risk.max_drawdown_pct" in breached else "fail" if breached else "pass"


def zen_expressions():
    names = {key.replace(".", "_"): key for key in LIMITS}
    rules = [{"id": k, "key": k.replace(".", "_"), "value": test} for k, test in breaches()]
    decision = compiled("expressionNode", {"expressions": rules})

    def judge(figures):
        result = decision.evaluate(figures)["result"]
        breached = {names[name] for name, value in result.items() if value}
        return verdict_of(breached), breached

    return judge


def zen_table():
    decision = compiled(
        "decisionTableNode",
        {
            "hitPolicy": "collect",
            "inputs": [{"id": "test", "name": "test"}],
            "outputs": [{"id": "key", "name": "key", "field": "key"}],
            "rules": [{"_id": k, "test": test, "key": f'"{k}"'} for k, test in breaches()],
        },
    )

    def judge(figures):
        breached = {row["key"] for row in decision.evaluate(figures)["result"]}
        return verdict_of(breached), breached

    return judge


def the_gate():
    limits = {key: gate.Limit(value) for key, value in LIMITS.items()}
    outlook = forecast.Outlook(TODAY, forecast.Trend(TODAY, Decimal(COST), Decimal(REVENUE)))
    position = gate.Position(*map(Decimal, (CASH, COST, REVENUE, OTHERS)), outlook)

    def judge(figures):
        result = gate.evaluate(gate.GateInput(figures, limits, position))
        return result.verdict, set(result.risks)

    return judge


def dated_line(draw, monthly_cost, one_off_cost):
    starts_on = TODAY + timedelta(draw(1, 365))
    return {
        "starts_on": starts_on,
        "ends_on": starts_on + timedelta(draw(30, 700)) if draw(0, 1) else None,
        "monthly_cost": Decimal(monthly_cost),
        "monthly_revenue": Decimal(draw(0, 10)),
        "one_off_cost": Decimal(one_off_cost),
        "ramp_months": None if draw(0, 3) else draw(2, 6),
    }


def dated_options(cases):
    """The same options, each with its money spread over 24 lines."""
    draw = random.Random(2).randint
    for figures in cases:
        share = figures["monthly_cost"] // 24, figures["one_off_cost"] // 24
        rest = {name: value for name, value in figures.items() if name not in gate.SUMMED}
        yield rest, [dated_line(draw, *share) for _ in range(24)]


def the_dated_gate(*, reads_position):
    draw = random.Random(3).randint
    limits = {key: gate.Limit(value) for key, value in LIMITS.items()}
    trend = forecast.Trend(TODAY, Decimal(COST), Decimal(REVENUE), revenue_growth_pct=Decimal(3))
    lines = [forecast.Line(**dated_line(draw, draw(0, 20), draw(0, 100))) for _ in range(100)]
    commitments = tuple(forecast.BookedCommitment((line,), TODAY) for line in lines)
    books = forecast.Books(forecast.BookedBaseline(Decimal(CASH), trend), commitments)

    def read():
        *amounts, outlook = books.on(TODAY)
        return gate.Position(*amounts, Decimal(OTHERS), outlook)

    once = read()

    def judge(option):
        figures, schedule = option
        position = read() if reads_position else once
        return gate.evaluate(gate.GateInput(figures, limits, position, schedule=schedule))

    return judge


def main():
    cases = options(2000)
    judges = {"gate": the_gate(), "zen, expressions": zen_expressions(), "zen, table": zen_table()}
    answers = [list(map(judge, cases)) for judge in judges.values()]
    assert answers[0] == answers[1] == answers[2]
    dated = list(dated_options(cases[:200]))
    runs = {name: (judge, cases) for name, judge in judges.items()}
    runs["gate, dated"] = the_dated_gate(reads_position=False), dated
    runs["with its position"] = the_dated_gate(reads_position=True), dated
    best = dict.fromkeys(runs, float("inf"))
    for _ in range(7):
        for name, (judge, given) in runs.items():
            started = time.process_time()
            for option in given:
                judge(option)
            best[name] = min(best[name], (time.process_time() - started) / len(given))
    for name, seconds in best.items():
        print(
            f"{name:<18}{seconds * 1e6:>7.1f} µs of CPU{seconds / best['gate']:>7.2f}x the gate's"
        )
    results = map(runs["gate, dated"][0], dated)
    advised = sum(any(finding.fix for finding in result.findings) for result in results)
    print(f"{advised} of the {len(dated)} dated options are advised a fix.")


if __name__ == "__main__":
    main()
