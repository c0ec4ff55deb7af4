"""Predict each person's seventh and later choices from their earlier ones alone.

    python -m benchmarks.choice_backtest CHOICES.csv

The file has a row for each option: `person`, `choice`, `chosen` (1 for the option picked), then
one column for each criterion, rated from 0 to 1. A person's choices are in the order given.
"""

import argparse
import csv
import io
import json
import math
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from coordinator.learning import Choice, choice_probabilities
from coordinator.learning.choices import Options, criteria_of

Method = Callable[[Sequence[Choice], Options], list[float]]
Forecast = tuple[list[float], int]
ID_COLUMNS = ("person", "choice", "chosen")
BINS = 10


@dataclass(frozen=True)
class Result:
    predictions: int
    right: float
    calibration_error: float
    log_loss: float


def chance(history: Sequence[Choice], options: Options) -> list[float]:
    return [1 / len(options)] * len(options)


def equal_weights(history: Sequence[Choice], options: Options) -> list[float]:
    return _winners([sum(option.values()) for option in options])


def five_percent_step(history: Sequence[Choice], options: Options) -> list[float]:
    criteria = criteria_of(options)
    weights = dict.fromkeys(criteria, 1 / len(criteria))
    for choice in history:
        picked = choice.options[choice.chosen]
        if total := sum(picked.values()):
            weights = {c: 0.95 * w + 0.05 * picked.get(c, 0) / total for c, w in weights.items()}
    return _winners([sum(weights[c] * x for c, x in option.items()) for option in options])


METHODS: dict[str, Method] = {
    "chance": chance,
    "equal weights": equal_weights,
    "5% step": five_percent_step,
    "coordinator": choice_probabilities,
}


def backtest(people: Iterable[Sequence[Choice]], method: Method, *, warm_up: int = 6) -> Result:
    return measure(
        [
            (method(choices[:turn], choices[turn].options), choices[turn].chosen)
            for choices in people
            for turn in range(warm_up, len(choices))
        ]
    )


def measure(forecasts: Sequence[Forecast]) -> Result:
    """Ties share the credit. Calibration is taken on the top prediction, in ten equal bins."""
    right = loss = 0.0
    gaps = [0.0] * BINS
    for probabilities, chosen in forecasts:
        top = max(probabilities)
        credit = _winners(probabilities)[chosen]
        right += credit
        gaps[min(int(top * BINS), BINS - 1)] += top - credit
        loss -= math.log(max(probabilities[chosen], 1e-12))
    count = len(forecasts)
    return Result(count, right / count, sum(map(abs, gaps)) / count, loss / count)


def read_people(path: Path) -> list[list[Choice]]:
    menus: dict[tuple[str, str], list[dict[str, float]]] = defaultdict(list)
    picks: dict[tuple[str, str], list[int]] = defaultdict(list)
    header, *rows = _read_rows(path) or [[]]
    names = [name.strip().lower() for name in header]
    if not set(ID_COLUMNS) < set(names):
        raise ValueError("The header needs person, choice, chosen and at least one criterion.")
    for number, row in enumerate(rows, start=2):
        if len(row) != len(names):
            raise ValueError(f"Row {number} has {len(row)} cells, and the header {len(names)}.")
        cells = {name: cell.strip() for name, cell in zip(names, row, strict=True)}
        key = (cells.pop("person"), cells.pop("choice"))
        try:
            ratings = {name: float(cell.replace(",", ".")) for name, cell in cells.items() if cell}
        except ValueError as error:
            raise ValueError(f"Row {number} holds a cell that is not a number: {error}") from None
        if ratings.pop("chosen", 0):
            picks[key].append(len(menus[key]))
        menus[key].append(ratings)
    people = defaultdict(list)
    for key, options in menus.items():
        if len(picks[key]) != 1:
            raise ValueError(f"Person {key[0]}, choice {key[1]} needs exactly one chosen option.")
        people[key[0]].append(Choice(options, picks[key][0]))
    return list(people.values())


def _read_rows(path: Path) -> list[list[str]]:
    data = path.read_bytes()
    wide = data[:2] in (b"\xff\xfe", b"\xfe\xff")
    text = data.decode("utf-16" if wide else "utf-8-sig", errors="replace")
    separator = max(",;\t", key=text[:200].count)
    rows = csv.reader(io.StringIO(text, newline=None), delimiter=separator)
    return [row for row in rows if any(cell.strip() for cell in row)]


def _winners(values: Sequence[float]) -> list[float]:
    tied = [value >= max(values) - 1e-9 for value in values]
    return [is_top / sum(tied) for is_top in tied]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("file", type=Path)
    parser.add_argument("--warm-up", type=int, default=6, help="choices that are not predicted")
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()
    try:
        people = read_people(arguments.file)
    except (OSError, ValueError, csv.Error) as error:
        sys.exit(f"{arguments.file}: {error}")
    if not any(len(choices) > arguments.warm_up for choices in people):
        sys.exit(f"{arguments.file}: nobody made more than {arguments.warm_up} choices.")
    results = {
        name: backtest(people, method, warm_up=arguments.warm_up)
        for name, method in METHODS.items()
    }
    if arguments.json:
        print(json.dumps({name: asdict(result) for name, result in results.items()}, indent=2))
        return
    print(f"{len(people)} people, {results['chance'].predictions} predictions")
    print(f"{'method':<15}{'right':>7}{'calibration error':>19}{'log loss':>10}")
    for name, result in results.items():
        line = f"{name:<15}{result.right:>7.1%}"
        # The two weighting baselines name a winner and give no probability to calibrate.
        if name in ("chance", "coordinator"):
            line += f"{result.calibration_error:>19.3f}{result.log_loss:>10.3f}"
        print(line)


if __name__ == "__main__":
    main()
