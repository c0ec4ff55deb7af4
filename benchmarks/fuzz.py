"""Random input for the amount parser, the plan reader, the stream scanner and the sheet readers.

    python -m benchmarks.fuzz [--seconds 120] [--seed 0] [NAME ...]

Each gets that much CPU time. It exits 1 if one raises anything but a refusal, or breaks its rule.
"""

import argparse
import csv
import io
import json
import operator
import random
import sys
import time
import traceback
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date
from decimal import Decimal
from functools import cache, partial
from pathlib import Path

from openpyxl import Workbook

from benchmarks.rig.in_process import scratch_installation
from benchmarks.text_growth import pieces, scanned
from preferences import gate
from preferences.base import amounts, capped
from preferences.base.amounts import AmountError, Notation, Unit
from preferences.errors import BoardroomError
from preferences.forecast import Outlook
from preferences.sheets.figure_checks import check_figures_file
from preferences.sheets.preferences import read_lines
from preferences.sheets.profit_and_loss import add_up, read_statement

TODAY = date(2026, 12, 15)
NOTATIONS = [
    Notation(currency, marks)
    for currency in ("USD", "EUR", "INR", "JPY", "CHF", "ZAR", "TRY")
    for marks in ("point", "comma", None)
]
AMOUNT_PARTS = """0 1 5 12 000 500 999999999999 . . , , ' ’ - − + ( ) $ € ₹ % k m bn lakh e e9 E-9
    万 億 千 円 Rs. Fr. R USD eur months /mo /- .– ٣ ٫ ５ ² ½ ① İ ſ K ı тыс. pcm""".split()  # noqa: SIM905
AMOUNT_PARTS += [" ", " ", "\u00a0", "\u200f", " a month", "per cent"]
ODD_WORDS = """$0 $0.001 5k 1.234 €7 -$300 (300) 15% 0% 99% $999999999999999 $9999999999999999bn 0
    00 ٣ ² 31 2027 2099 9999 months years February until from each at over in to loan İ ſ ¤ ? - /
    monthly instalments""".split()  # noqa: SIM905
STREAM_PARTS = (*'"\\{}[]:, \nau', '"speech"', '"stance": "', "\\ud83d", "\\ude00", " " * 250)
STREAM_PARTS += ('{"speech": "', '", "', '"}', "\\u00e9", "\\u", "😀", "k" * 79, '\\"', "null")
TABLES = (
    "key,value,venture,type|Monthly budget,5k,,|Maximum drawdown,15%,Bakery,|notes.a,[1],,json",
    "Title,Label,Starts,Monthly cost,One-off cost,Vendors|Oven,a,2027-03-01,1.5k,4000,AWS|,b,,3,,",
    "Accounts 2025|,Feb,Mar,Total|Income|Sales,321,343,664|Expenses|Rent,(12),(12),(24)"
    "|Total expenses,(12),(12),(24)|Net profit,309,331,640",
    "Month,Cash,Cost,Revenue|2025-01,900,80,30|2025-02,850,80,30",
)
ODD_CELLS = """- 0 -0 1e99 9e-99 1,234 1.234 99999999999999999999999999999999 NaN n/a Total true []
    {} [[1]] {"a":1} 1e999 =1+1 0001-01 9999-12 31/02/2027 13/2027 Jan-00 Feb 0000-00-00 ٣ ² İ ſ "
    9999-12-31 schedule rules.a Ends Cash Revenue Budget EUR Month source inferred""".split()  # noqa: SIM905
ODD_CELLS += ["", " ", "\n", "No money", "Ramp months", "Not applicable", "decision.criteria"]
ODD_CELLS += [0, -1.5, 1e300, True, None, [], [{}], [{"loan": 1}], {"value": None}, "\ud800"]

#: An input, and the call that raises if the reader is at fault.
Trial = tuple[object, Callable[[], None]]


def amount_trial(draw: random.Random) -> Trial:
    """What is read is written and read back the same, and what prose holds lies where it says."""
    text = "".join(draw.choices(AMOUNT_PARTS, k=draw.randint(1, 7)))
    notation = draw.choice(NOTATIONS)
    unit = draw.choice([None, *Unit])

    def check() -> None:
        amounts.format_shown_by(text)
        for found in amounts.find_amounts(text, notation):
            assert any(map(str.isdigit, text[found.start : found.end]))
        try:
            value = amounts.parse_amount(text, notation, unit)
        except AmountError:
            return
        own = Notation(notation.currency, notation.number_format or "point")
        written = amounts.format_amount(value, own, unit or Unit.MONEY)
        assert len(written) > 60 or amounts.parse_amount(written, own, unit) == value

    return (text, notation, unit), check


@cache
def messages() -> list[list[str]]:
    table = Path(__file__).parents[1] / "tests/board/plans/messages.tsv"
    rows = csv.DictReader(table.read_text("utf-8").splitlines(), delimiter="\t")
    return [row["message"].split() for row in rows]


def plan_trial(draw: random.Random) -> Trial:
    """Each amount stands where it says and is stored whole, and the plan is checked or refused."""
    from board.plans.preview import is_settled, preview
    from board.plans.reading.amounts import PlanAmount
    from board.plans.reading.plan import read_plan
    from board.plans.reading.revising import plan_after

    def spoilt() -> str:
        words = list(draw.choice(messages()))
        for _ in range(draw.randint(0, 5)):
            at = draw.randint(0, len(words))
            other = draw.choice(messages())[draw.randrange(12) :][: draw.randint(0, 5)]
            words[at : at + draw.randint(0, 2)] = draw.choice([other, [draw.choice(ODD_WORDS)]])
        return " ".join(words)

    texts = [spoilt(), draw.choice(["", "What if "]) + spoilt()]
    notation = draw.choice(NOTATIONS[:2])
    position = gate.Position(outlook=Outlook(TODAY))
    against = gate.GateInput({}, {gate.RUNWAY: gate.Limit(6)}, position, notation=notation)

    def check() -> None:
        plan: list[PlanAmount] = []
        for text in texts:
            written = read_plan(text, notation, TODAY)
            assert all(text[amount.start : amount.end] == amount.text for amount in written)
            plan = plan_after(text, written, plan, TODAY) or []
            for amount in plan:
                assert PlanAmount.restore(json.loads(json.dumps(amount.stored()))) == amount
                assert amount.total.is_finite()
            if is_settled(plan) and any(amount.is_planned for amount in plan):
                with suppress(BoardroomError):
                    preview(plan, against).result.as_json()

    return (texts, notation), check


def stream_trial(draw: random.Random) -> Trial:
    """Any text reads the same wherever it is split, and sound JSON reads as `json` reads it."""
    text = "".join(draw.choices(STREAM_PARTS, k=draw.randint(1, 30)))
    size = draw.randint(1, 9)
    sound = json.dumps({"speech": text, "stance": "Go"}, ensure_ascii=draw.random() < 0.5)

    def check() -> None:
        assert scanned([text]) == scanned(pieces(text, size))
        read = scanned(pieces(sound, size))
        assert "".join(letter for key, letter in read if key == "speech") == text

    return (text, size), check


def spoilt_table(draw: random.Random) -> list[list[object]]:
    rows: list[list[object]] = [list(row.split(",")) for row in draw.choice(TABLES).split("|")]
    for _ in range(draw.randint(0, 4)):
        row = draw.choice(rows)
        at = draw.randint(0, len(row))
        if draw.random() < 0.15:
            rows.insert(draw.randint(0, len(rows)), list(row))
        else:
            row[at : at + (draw.random() < 0.8)] = [draw.choice(ODD_CELLS)]
    return rows


def spoilt_bytes(data: bytes, draw: random.Random) -> bytes:
    at = draw.randint(0, len(data))
    other = draw.choice([draw.randbytes(1), b"", data[draw.randint(0, len(data)) :][:9]])
    return data[:at] + other + data[at + draw.randint(0, 2) :]


def spoilt_file(draw: random.Random) -> bytes:
    rows = spoilt_table(draw)
    kind = draw.random()
    if kind < 0.03:
        book = Workbook()
        for row in rows:
            book.active.append(
                [cell if type(cell) is float else ascii(cell).strip("'") for cell in row]
            )
        book.save(sound := io.BytesIO())
        with zipfile.ZipFile(sound) as source, zipfile.ZipFile(file := io.BytesIO(), "w") as target:
            for name in source.namelist():
                part = source.read(name)
                target.writestr(name, spoilt_bytes(part, draw) if draw.random() < 0.1 else part)
        return file.getvalue()
    if kind < 0.35:
        text = json.dumps([dict(zip(map(str, rows[0]), row, strict=False)) for row in rows[1:]])
    else:
        csv.writer(lines := io.StringIO(), delimiter=draw.choice(",;\t")).writerows(rows)
        text = lines.getvalue()
    data = text.encode(draw.choice(["utf-8", "utf-8", "utf-16", "cp1252"]), "replace")
    return spoilt_bytes(data, draw) if draw.random() < 0.2 else data


def sheet_trial(draw: random.Random) -> Trial:
    """Each of the three readers gives a result that can be stored and shown, or a sentence."""
    data = spoilt_file(draw)
    notation = draw.choice(NOTATIONS[:5])
    position = gate.Position(Decimal(9000), outlook=Outlook(TODAY))
    against = gate.GateInput({}, {gate.BUDGET: gate.Limit(5000)}, position, notation=notation)

    def figures() -> Iterator[object]:
        check = lambda option: gate.evaluate(against.with_option(option))  # noqa: E731
        yield from (
            row.as_json() for row in check_figures_file(data, check=check, notation=notation).rows
        )

    def check() -> None:
        for read in (
            partial(read_lines, data, notation),
            lambda: json.dumps(list(figures()), allow_nan=False, ensure_ascii=False).encode(),
            lambda: add_up(read_statement(data, notation=notation), {}),
        ):
            try:
                read()
            except BoardroomError as refusal:
                assert str(refusal).encode()  # noqa: PT017

    return (data, notation), check


TRIALS = {
    "amounts": amount_trial,
    "plans": plan_trial,
    "stream": stream_trial,
    "sheets": sheet_trial,
}


def fuzz(name: str, seconds: float, seed: int) -> bool:
    """Prints the shortest input for each line at which something was raised."""
    draw = random.Random(seed)
    deadline = time.process_time() + seconds
    count = 0
    found: dict[str, str] = {}
    while time.process_time() < deadline:
        given, check = TRIALS[name](draw)
        count += 1
        try:
            check()
        except Exception as error:  # noqa: BLE001 (any error is a finding)
            frame = traceback.extract_tb(error.__traceback__)[-1]
            where = f"{type(error).__name__} at {Path(frame.filename).name}:{frame.lineno}"
            found[where] = min(found.get(where, repr(given)), repr(given), key=len)
    print(f"{name}: {len(found)} faults in {count:,} inputs", flush=True)
    for where, given in found.items():
        print(f"  {where}: {given[:600]}")
    return not found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(TRIALS))
    parser.add_argument("--seconds", type=float, default=120)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    capped.run_capped = operator.call  # A child for each file would allow ten a second.
    with scratch_installation():
        results = [fuzz(name, options.seconds, options.seed) for name in options.names or TRIALS]
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
