"""Checks what a member puts in quotation marks against the documents and the user's own words."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, islice
from uuid import UUID

from django.db.models import TextField, Value
from django.db.models.functions import StrIndex

from board.documents.folding import fold, words_of
from board.documents.matching import Match, matches, parts_of, placings
from board.documents.passages import passage_link
from board.models import USER, Session
from board.models.documents import Passage, Wording

MOST_QUOTATIONS = 12
# Anything shorter is a name or a figure of speech, unless it holds a number.
_FEWEST_WORDS = 3
_LONGEST = 3000
# How many stretches of the sources, and places in them, are read for one quotation.
_MOST_STRETCHES = 20
_MOST_MATCHES = 50
# No alternative can pass its own opening mark, so no text is scanned twice.
_QUOTED = re.compile(
    r"""„([^„“”]++)[“”] | “([^“”]++)” | «([^«»]++)» | »([^«»]++)«
    | 「([^「」]++)」 | 『([^『』]++)』
    | (?<![\w"])"([^"]++)"
    | (?<!\w)['‘](\w(?:[^'‘’\n]|(?<=\w)['’](?=\w))++)['’](?!\w)
    | ^((?:[ ]{0,3}>.*\n?)++)""",
    re.VERBOSE | re.MULTILINE,
)
#: A match, its source and its link.
_Found = tuple[Match, str, str]


def check_quotations(session: Session, speech: str) -> list[dict[str, str]]:
    """Each has its `text`, `status`, `source` and `link`.

    The status is `found`, `shortened`, `not_found` or `not_checked`. A shortened one also has
    `left_out`, the source's words that an ellipsis skips or that would turn it round.
    """
    sources = _Sources(session)
    checked = []
    for index, text in enumerate(quotations_in(speech)):
        entry = {"text": text, "status": "not_checked", "source": "", "link": ""}
        if index < MOST_QUOTATIONS and len(text) <= _LONGEST:
            entry["status"] = "not_found"
            if found := sources.find(text):
                match, source, link = found
                entry |= {"status": "found", "source": source, "link": link}
                if match.left_out:
                    entry |= {"status": "shortened", "left_out": " … ".join(match.left_out)}
        checked.append(entry)
    return checked


def quotations_in(speech: str) -> list[str]:
    found = []
    for match in _QUOTED.finditer(speech):
        text = match[match.lastindex or 0]
        if match[0].lstrip().startswith(">"):
            text = re.sub(r"(?m)^[ >]+", "", text)
            if inner := quotations_in(text):
                found += inner
                continue
        words = words_of(text)
        if len(words) >= _FEWEST_WORDS or (len(words) > 1 and any(map(str.isdigit, text))):
            found.append(" ".join(text.split()))
    return list(dict.fromkeys(found))


class _Sources:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._wordings: dict[UUID, str] = {}

    def find(self, text: str) -> _Found | None:
        """A place that has it whole, or else the first that has it shortened."""
        parts = parts_of(text)
        if not parts:
            return None
        shortened = None
        for found in chain(self._in_documents(parts), self._in_own_words(parts)):
            if not found[0].left_out:
                return found
            shortened = shortened or found
        return shortened

    def _in_documents(self, parts: list[str]) -> Iterator[_Found]:
        """The folded wording tells where to look, and the passages there tell what is said."""
        for document_id, name, passages in islice(self._stretches(parts), _MOST_STRETCHES):
            text = "\n".join(passage.text for passage in passages)
            for match in islice(matches(parts, text), _MOST_MATCHES):
                start = 0
                for passage in passages:
                    start += len(passage.text) + 1
                    if match.start < start:
                        link = passage_link(document_id, passage.number)
                        yield match, f"{name}, {passage.place}", link
                        break

    def _stretches(self, parts: list[str]) -> Iterator[tuple[UUID, str, list[Passage]]]:
        if self._session.venture_id is None:
            return
        telling = Value(max(parts, key=len)[:80], TextField())
        holders = (
            Wording.objects.filter(document__venture=self._session.venture_id)
            .alias(at=StrIndex("folded", telling))
            .filter(at__gt=0)
            .order_by("-document__created_at")
        )
        for document_id, name in holders.values_list("document_id", "document__name"):
            passages = Passage.objects.filter(document=document_id)
            read_to = -1
            for starts in placings(parts, self._wording(document_id)):
                end = starts[-1] + len(parts[-1])
                if end <= read_to:
                    continue
                # The words on either side may be in the next passage.
                first = passages.filter(offset__lte=max(starts[0] - 100, 0)).last()
                around = passages.filter(number__gte=first.number if first else 1)
                stretch = list(around.filter(offset__lte=end + 100)[:200])
                read_to = stretch[-1].offset if stretch else end
                yield document_id, name, stretch

    def _wording(self, document_id: UUID) -> str:
        if document_id not in self._wordings:
            stored = Wording.objects.filter(document=document_id).values_list("folded", flat=True)
            self._wordings[document_id] = stored.first() or ""
        return self._wordings[document_id]

    def _in_own_words(self, parts: list[str]) -> Iterator[_Found]:
        holding = (said for said in self._said if next(placings(parts, said[0]), None))
        for _, text, source, link in islice(holding, _MOST_STRETCHES):
            for match in islice(matches(parts, text), _MOST_MATCHES):
                yield match, source, link

    @cached_property
    def _said(self) -> list[tuple[str, str, str, str]]:
        """Each text folded and as it is, with its source and link."""
        session = self._session
        rows = session.messages.filter(speaker=USER).order_by("-number")[:200]
        said = [
            (text, "your own words", f"{session.get_absolute_url()}?from={n}#message-{n}")
            for n, text in rows.values_list("number", "text")
        ]
        if session.venture:
            said.append((session.venture.description, "the venture’s description", ""))
        return [(f"{fold(text)} ", text, source, link) for text, source, link in said]
