"""What a passage is filed under, and what a question looks for. Free of Django."""

import json
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from board.documents.folding import UNSPACED, ends_mid_word, words_of

#: A word's first letters stand in for its stem, in any language.
STEM = 5
#: Stems that share this many first letters are stored together.
SHARED = 3
_SHELVES = 2048
_UNSPACED = re.compile(f"[{UNSPACED}]")
_HANGUL = re.compile("[\uac00-\ud7af]")
# Hebrew and Arabic write "and", "in" and "the" as part of the next word.
_PARTICLES = re.compile("[ובלכמשה]{1,3}|[وف]?(?:[بك]?ال|لل|[بلك])?")
_HYPHEN = re.compile(r"(?<=[^\W\d])[-‐](?=[^\W\d])")


@dataclass(frozen=True)
class Indexed:
    """`shelves` has JSON text, from a stem to its passages' numbers, once for each use."""

    wording: str
    offsets: list[int]
    lengths: list[int]
    shelves: dict[str, str]


def index_passages(texts: Sequence[str]) -> Indexed:
    wording = []
    offsets = []
    lengths = []
    numbers = defaultdict(list)
    offset = 0
    for number, text in enumerate(texts, 1):
        words = words_of(text)
        folded = "".join(f" {word}" for word in words)
        # A word that a hyphen splits over two passages is one word in the wording.
        wording.append(folded[1:] if number > 1 and ends_mid_word(texts[number - 2]) else folded)
        offsets.append(offset)
        offset += len(wording[-1])
        lengths.append(len(words))
        for term in terms_of(text, words):
            numbers[term].append(number)
    shelves: dict[str, dict[str, list[int]]] = defaultdict(dict)
    for term, found in numbers.items():
        shelves[shelf_of(term)][term] = found
    texts_of = {shelf: json.dumps(stems, ensure_ascii=False) for shelf, stems in shelves.items()}
    return Indexed("".join(wording) + " ", offsets, lengths, texts_of)


def shelf_of(term: str) -> str:
    """A document has a bounded number of rows, however many different words it has."""
    return str(zlib.crc32(term[:SHARED].encode()) % _SHELVES)


def terms_of(text: str, words: Sequence[str]) -> Iterator[str]:
    """`words` are the folded words of `text`."""
    halves = set(words_of(_HYPHEN.sub(" ", text))) - set(words) if _HYPHEN.search(text) else ()
    for word in (*words, *sorted(halves)):
        yield from _stems(word)
    if not text.isascii():
        yield from (a + b for a, b in pairwise(words) if _UNSPACED.match(a) and _UNSPACED.match(b))


def _stems(word: str) -> list[str]:
    if word[0].isdigit():
        return [word.replace(",", "").replace(".", "")[:30]]  # 9000 finds 9,000 and 9.000.
    if word.isascii():
        return [word[:STEM]]
    if _HANGUL.match(word):  # Korean joins nouns, and puts its particles after them.
        return [word[0], *(a + b for a, b in pairwise(word))]
    starts = (at for at in range(1, 5) if _PARTICLES.fullmatch(word, 0, at))
    return [word[at : at + STEM] for at in (0, *starts) if not at or len(word) - at >= SHARED]
