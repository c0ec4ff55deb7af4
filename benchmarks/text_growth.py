"""How the work of each reader of text grows, on repetitive input, from a tenth of its limit to it.

    python -m benchmarks.text_growth

Linear work gives 10 and quadratic work 100. Times are CPU time. It exits 1 if a reader grows more
than 15 times.
"""

import gc
import sys
import time
from collections.abc import Callable
from datetime import date
from decimal import Decimal

from benchmarks.rig.in_process import scratch_installation

MOST_GROWTH = 15
#: Below this many seconds at the limit, a ratio is mostly noise and the work does not matter.
NEGLIGIBLE = 0.005
TODAY = date(2026, 12, 15)
PIECE = 8

PROSE = ("so, ", "a", " ", "\n", "@omar ", "ask ", "é", "店")
MONEY = ("1", "1,", "1 ", "$", "$9,000 a month ", "€5 ", "from March ", " ", "six ")
QUOTES = ('"', "“a ", "'a ", "> ", ">\n", '"one two three" ', "«", " ")
MARKUP = ("*a ", "[", "[a](", "![", "`a``", "> ", "- ", "|a", "<", "&", "a\n", "_")
STREAM = ("a", " ", ",", '"', '\\"', "\\u00", "<", "<think>", "[speaker:", '" ', "{")

Reader = tuple[str, Callable[[str], object], int, tuple[str, ...]]


def pieces(text: str, size: int = PIECE) -> list[str]:
    return [text[at : at + size] for at in range(0, len(text), size)]


def scanned(parts: list[str]) -> list[tuple[str, str]]:
    """Each character of each field, and an empty one where the field ends."""
    from board.llm.scanner import FieldScanner

    seen: list[tuple[str, str]] = []
    scanner = FieldScanner(
        lambda key, text: seen.extend((key, letter) for letter in text),
        lambda key: seen.append((key, "")),
    )
    for part in parts:
        scanner.feed(part)
    scanner.close()
    return seen


def readers() -> list[Reader]:
    from board.documents import matching, quotations, terms
    from board.documents.folding import fold, words_of
    from board.exchange.claim import LONGEST_MESSAGE
    from board.exchange.recorder import LONGEST_SPEECH
    from board.llm.interface import Cast
    from board.llm.parser import SpeechParser
    from board.llm.scrubber import Scrubber
    from board.members.cues import read_cues
    from board.members.roster import roster
    from board.plans.figures import FigureSource, KnownFigures
    from board.plans.reading.plan import read_plan
    from board.proposals.tracing import SourceText, Tracer
    from board.templatetags.speech import markdown
    from preferences.base.amounts import Notation, find_amounts

    notation = Notation()
    members = list(roster().values())

    def trace_speech(text: str) -> object:
        known = KnownFigures(notation)
        known.add(lambda: [FigureSource(text, "", "")])
        return known.trace(text)

    def trace_draft(text: str) -> object:
        tracer = Tracer([SourceText(text, "", "")], notation, TODAY)
        return tracer.label("monthly_cost", Decimal(9000))

    def match_quotation(text: str) -> object:
        return next(matching.matches(matching.parts_of("so so ... so never"), text), fold(text))

    def scrub(text: str) -> object:
        scrubber = Scrubber()
        return [scrubber.feed(piece) for piece in pieces(f"a{text}")]

    def parse(text: str) -> None:
        parser = SpeechParser(Cast(("omar",), {"omar": "omar"}), lambda event: None)
        parser.begin_call()
        for piece in pieces(f'{{"speaker_key": "omar", "speech": "a{text}"}}'):
            parser.call_json(piece)
        parser.end_call()

    message = LONGEST_MESSAGE
    speech = LONGEST_SPEECH
    return [
        ("cues", lambda text: read_cues(f"{text} ask Omar", members), message, PROSE),
        ("amounts", lambda text: list(find_amounts(text, notation)), speech, MONEY),
        ("plan reader", lambda text: read_plan(f"{text} $5", notation, TODAY), message, MONEY),
        ("a speech's figures", trace_speech, speech, MONEY),
        ("a draft's figures", trace_draft, message, MONEY),
        ("finding quotations", quotations.quotations_in, speech, QUOTES),
        ("matching quotations", match_quotation, message, PROSE),
        ("search terms", lambda text: list(terms.terms_of(text, words_of(text))), message, PROSE),
        ("Markdown", markdown, speech, MARKUP),
        ("stream scanner", lambda text: scanned(pieces(f'{{"a": "a"{text}')), speech, STREAM),
        ("scrubber", scrub, speech, STREAM),
        ("speech parser", parse, speech, STREAM),
    ]


def seconds(read: Callable[[str], object], text: str, tries: int) -> float:
    times = []
    for _ in range(tries):
        gc.collect()
        began = time.process_time()
        read(text)
        times.append(time.process_time() - began)
    return min(times)


def growth(read: Callable[[str], object], unit: str, limit: int) -> tuple[float, float]:
    """The ratio, and the time at the limit. One that looks too high is measured again."""
    text = (unit * limit)[:limit]
    small = max(seconds(read, text[: limit // 10], 2), 1e-6)
    large = seconds(read, text, 1)
    if large / small > MOST_GROWTH and large < 1:
        large = min(large, seconds(read, text, 2))
    return large / small, large


def measure() -> bool:
    found = readers()
    gc.freeze()
    print(f"{'reader':<22}{'limit':>7}{'growth':>8}  {'on':<20}{'slowest':>10}  on")
    is_linear = True
    for name, read, limit, units in found:
        results = {unit: growth(read, unit, limit) for unit in units}
        slowest = max(results, key=lambda unit: results[unit][1])
        counted = [unit for unit in units if results[unit][1] >= NEGLIGIBLE] or [slowest]
        steepest = max(counted, key=lambda unit: results[unit][0])
        ratio, taken = results[steepest]
        is_linear &= ratio <= MOST_GROWTH or taken < NEGLIGIBLE
        print(
            f"{name:<22}{limit:>7,}{ratio:>7.1f}×  {steepest!r:<20}"
            f"{results[slowest][1] * 1000:>7.0f} ms  {slowest!r}",
            flush=True,
        )
    return is_linear


def main() -> None:
    with scratch_installation():
        is_linear = measure()
    sys.exit(0 if is_linear else 1)


if __name__ == "__main__":
    main()
