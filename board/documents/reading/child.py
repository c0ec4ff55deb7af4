"""The child process: a file on standard input, and one JSON object on standard output."""

import json
import sys
from contextlib import suppress
from importlib import import_module

from board.documents.reading.kinds import KINDS, check_content
from board.documents.reading.parts import MOST_CHARACTERS, Reading
from preferences.base.text import clean_line, clean_text
from preferences.errors import BoardroomError, Refused, TooLarge

MOST_PASSAGES = 100_000
# Imported when needed, since each library takes a moment to load.
_READERS = {"pdf": "pdf", "docx": "word", "pptx": "slides", "xlsx": "tables", "csv": "tables"}


def main() -> None:
    kind = sys.argv[1]
    seconds = int(sys.argv[2])
    memory = int(sys.argv[3])
    data = sys.stdin.buffer.read()
    _limit(seconds, memory)
    answer: dict[str, object]
    try:
        answer = vars(read(data, kind))
    except BoardroomError as error:
        answer = {"problem": str(error), "too_large": isinstance(error, TooLarge)}
    except Exception as error:
        if isinstance(error, MemoryError):
            raise
        problem = f"It is damaged, and cannot be read as {KINDS[kind]}. Save or export it again."
        answer = {"problem": problem, "too_large": False}
    json.dump(answer, sys.stdout)


def read(data: bytes, kind: str) -> Reading:
    check_content(data, kind)
    reader = import_module(f"board.documents.reading.{_READERS.get(kind, 'plain')}")
    found: Reading = reader.read(data)
    cleaned = (
        (clean_line(place)[:120], clean_text(text).strip()) for place, text in found.passages
    )
    passages = [(place, text) for place, text in cleaned if text]
    if not passages:
        raise Refused("It holds no text. If it is a scan, run text recognition (OCR) on it first.")
    if len(passages) > MOST_PASSAGES or sum(len(text) for _, text in passages) > MOST_CHARACTERS:
        raise TooLarge(
            f"A document can hold at most {MOST_CHARACTERS:,} characters, "
            f"in {MOST_PASSAGES:,} rows or paragraphs."
        )
    return Reading(passages, found.extent[:40], found.warning)


def _limit(seconds: int, memory: int) -> None:
    """The parent keeps the time too. This limit ends a child whose parent has died."""
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CPU, (seconds + 1, seconds + 1))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError):  # macOS refuses it.
            resource.setrlimit(resource.RLIMIT_AS, (memory, memory))


if __name__ == "__main__":
    main()
