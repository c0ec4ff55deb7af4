"""Whether a text says what it is quoted as saying, and what the quotation leaves out."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from board.documents.folding import Word, fold, placed_words, words_of

#: How much an ellipsis may leave out, in characters.
LONGEST_GAP = 400
_MOST_STARTS = 2000
_ELLIPSIS = re.compile(r"…|\. ?\. ?\.")
# Brackets around added words go, but the words stay: they must be in the source like any other.
_BRACKETS = re.compile(r"\[sic\]|[\[\]]")
_CLAUSE_END = re.compile(r"[.;:!?|。；！？，,](?!\d)|\bbut\b")
_ROW = " | "
# Words that turn a quotation round when it starts just after them, or stops just before them.
_NEGATIONS = frozenset(
    words_of("""no not never neither nor none nobody nothing cannot without hardly unless if
    can't don't doesn't didn't isn't aren't wasn't weren't won't wouldn't shouldn't couldn't
    hasn't haven't hadn't mustn't nicht kein keine keinen keiner nie ohne ne pas jamais aucun
    sans nunca não non niet geen inte ikke не нет без ни δεν לא אין لا لن لم ليس غير नहीं
    değil 안 못 不 没 沒 未 無 无 非""")
)
_AFTERWORDS = frozenset(
    words_of("""not unless except if only until nicht pas niet inte ikke değil नहीं 않는다
    않습니다""")
)
_SCALES = frozenset(words_of("% k m mn bn thousand million billion lakh crore 万 億 亿"))
_SIGNS = frozenset("-<>≤≥")
_NEGATIVE_ENDING = re.compile("(?:では|じゃ|く)?(?:ない|なかった|ません|ありません)")
_REACH = 6


@dataclass(frozen=True)
class Match:
    """`start` is where it begins in the text. `left_out` is empty for a whole quotation."""

    start: int
    left_out: tuple[str, ...]


def parts_of(quotation: str) -> list[str]:
    """Folded, and split at each ellipsis."""
    return [part for part in map(fold, _ELLIPSIS.split(_BRACKETS.sub("", quotation))) if part]


def placings(parts: Sequence[str], folded: str) -> Iterator[list[int]]:
    """Each way that the parts stand in order and near each other, as where each starts."""
    start = -1
    # The bound keeps a text that repeats itself from costing its length for each repetition.
    for _ in range(max(_MOST_STARTS // len(parts), 1)):
        if (start := folded.find(f"{parts[0]} ", start + 1)) < 0:
            return
        starts = [start]
        for before, part in pairwise(parts):
            end = starts[-1] + len(before)
            if (at := folded.find(f"{part} ", end, end + LONGEST_GAP + len(part))) < 0:
                break
            starts.append(at)
        else:
            yield starts


def matches(parts: Sequence[str], text: str) -> Iterator[Match]:
    words = list(placed_words(text))
    offsets = [0, *accumulate(len(word.folded) + 1 for word in words)]
    for starts in placings(parts, "".join(f" {word.folded}" for word in words) + " "):
        spans = [
            (bisect_left(offsets, start), bisect_left(offsets, start + len(part)))
            for start, part in zip(starts, parts, strict=True)
        ]
        first = spans[0][0]
        last = spans[-1][1]
        gaps = [(end, start) for (_, end), (start, _) in pairwise(spans) if end < start]
        if _mixes_rows(text, words[first].start, words[last - 1].end, bool(gaps)):
            continue
        left_out = [
            _before(text, words, first),
            *(text[words[start].start : words[end - 1].end] for start, end in gaps),
            _after(text, words, last),
        ]
        yield Match(words[first].start, tuple(" ".join(it.split()) for it in left_out if it))


def _mixes_rows(text: str, start: int, end: int, has_gaps: bool) -> bool:
    """Rows may be quoted whole and in order. A piece of one and a piece of another say neither."""
    if "\n" not in text[start:end]:
        return False
    line_start = text.rfind("\n", 0, start) + 1
    if _ROW not in text[line_start:end] + text[end : end + LONGEST_GAP].partition("\n")[0]:
        return False
    return has_gaps or any(map(str.isalnum, text[line_start:start]))


def _before(text: str, words: Sequence[Word], first: int) -> str:
    start = words[first].start
    if first and words[first - 1].folded in _SIGNS and start - words[first - 1].end <= 1:
        is_amount = any(map(str.isdigit, text[start : start + 2]))
        if is_amount:
            return text[words[first - 1].start : start]
    for word in reversed(words[max(first - _REACH, 0) : first]):
        if _CLAUSE_END.search(text, word.end, start):
            break
        if word.folded in _NEGATIONS:
            return text[word.start : start]
    return ""


def _after(text: str, words: Sequence[Word], last: int) -> str:
    end = words[last - 1].end
    if ending := _NEGATIVE_ENDING.match(text, end):
        return ending[0]
    if last == len(words) or text[end : words[last].start].strip(" \n,"):
        return ""
    following = words[last]
    if following.folded in _SCALES and words[last - 1].folded[0].isdigit():
        return text[following.start : following.end]
    if following.folded in _AFTERWORDS:
        return _CLAUSE_END.split(text[following.start : following.start + 120])[0]
    return ""
