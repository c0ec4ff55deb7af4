"""The files that commands read and write. `-` is standard input or output."""

import shutil
import sys
import tempfile
from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TypeVar

from preferences.base.text import clean_line
from preferences.errors import Refused
from preferences.sheets import MOST_BYTES, Format

T = TypeVar("T")


@contextmanager
def opened(name: str) -> Iterator[IO[bytes]]:
    if name == "-":
        yield sys.stdin.buffer
        return
    try:
        with Path(name).open("rb") as file:
            yield file
    except OSError as error:
        raise Refused(f"{clean_line(name)} cannot be read: {error.strerror}.") from error


def read_file(name: str) -> bytes:
    with opened(name) as file:
        return file.read(MOST_BYTES + 1)


def write_file(name: str, write: Callable[[IO[bytes]], T]) -> T:
    """The target is opened only once all is written, so a refusal leaves an older file whole."""
    try:
        with tempfile.TemporaryFile() as draft:
            result = write(draft)
            draft.seek(0)
            if name == "-":
                shutil.copyfileobj(draft, sys.stdout.buffer)
            else:
                with Path(name).open("wb") as file:
                    shutil.copyfileobj(draft, file)
    except OSError as error:
        raise Refused(f"{clean_line(name)} cannot be written: {error.strerror}.") from error
    return result


def add_output_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", nargs="?", default="-", help="standard output if left out"
    )
    parser.add_argument(
        "--format", choices=[kind.value for kind in Format], help="if not by its name"
    )


def format_of(name: str, chosen: str | None, *, as_json: bool = False) -> Format:
    if chosen:
        return Format(chosen)
    if name == "-":
        return Format.JSON if as_json else Format.CSV
    try:
        return Format(Path(name).suffix.lower().removeprefix("."))
    except ValueError:
        raise Refused("End the file's name in .csv, .xlsx or .json, or give --format.") from None
