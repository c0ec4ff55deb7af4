"""Checks what a member puts in quotation marks against the documents and the user's own words."""

import re
from functools import cached_property

from django.db.models import F, TextField, Value
from django.db.models.functions import Greatest, StrIndex, Substr

from board.documents.folding import fold, words_of
from board.documents.passages import passage_link
from board.models import USER, Session
from board.models.documents import Passage, Wording

MOST_QUOTATIONS = 12
# Anything shorter is a name or a figure of speech, unless it holds a number.
_FEWEST_WORDS = 3
# How much an ellipsis may leave out, in characters.
_LONGEST_GAP = 400
_QUOTED = re.compile(
    r"""„([^„“”]+)[“”] | “([^“”]+)” | «([^«»]+)» | »([^«»]+)« | 「([^「」]+)」
    | (?<![\w"])"([^"]+)"
    | (?<!\w)['‘](\w(?:[^'‘’\n]|(?<=\w)['’](?=\w))+)['’](?!\w)
    | ^((?:[ ]{0,3}>.*\n?)+)""",
    re.VERBOSE | re.MULTILINE,
)
_GAP = re.compile(r"\[[^\]]*\]|…|\. ?\. ?\.")


def check_quotations(session: Session, speech: str) -> list[dict[str, str]]:
    """Each has its `text`, `status` (`found`, `not_found`, `not_checked`), `source` and `link`."""
    sources = _Sources(session)
    checked = []
    for index, text in enumerate(quotations_in(speech)):
        found = sources.find(text) if index < MOST_QUOTATIONS else None
        status = "found" if found else "not_found" if index < MOST_QUOTATIONS else "not_checked"
        source, link = found or ("", "")
        checked.append({"text": text, "status": status, "source": source, "link": link})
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


def _start_of(parts: list[str], folded: str) -> int:
    """Where the parts stand in order and near each other, or -1."""
    start = -1
    while (start := folded.find(f"{parts[0]} ", start + 1)) >= 0:
        end = start + len(parts[0])
        for part in parts[1:]:
            if (at := folded.find(f"{part} ", end, end + _LONGEST_GAP + len(part))) < 0:
                break
            end = at + len(part)
        else:
            break
    return start


class _Sources:
    def __init__(self, session: Session) -> None:
        self._session = session

    def find(self, text: str) -> tuple[str, str] | None:
        parts = [folded for part in _GAP.split(text) if (folded := fold(part))]
        if not parts:
            return None
        return self._in_documents(parts) or next(
            (where for where, folded in self._said if _start_of(parts, folded) >= 0), None
        )

    def _in_documents(self, parts: list[str]) -> tuple[str, str] | None:
        """The database finds the longest part, and only the text around it is fetched."""
        if self._session.venture_id is None:
            return None
        reach = sum(map(len, parts)) + _LONGEST_GAP * len(parts)
        longest = Value(f"{max(parts, key=len)} ", TextField())
        begins = Greatest(F("at") - reach, 1)
        wordings = (
            Wording.objects.filter(document__venture=self._session.venture_id)
            .annotate(at=StrIndex("folded", longest))
            .filter(at__gt=0)
            .annotate(start=begins)
            .annotate(around=Substr("folded", begins, 2 * reach))
            .order_by("-document__created_at")
        )
        for document_id, name, start, around in wordings.values_list(
            "document_id", "document__name", "start", "around"
        ):
            if (at := _start_of(parts, around)) >= 0:
                before = Passage.objects.filter(document=document_id, offset__lt=start + at)
                if passage := before.last():
                    return f"{name}, {passage.place}", passage_link(document_id, passage.number)
        return None

    @cached_property
    def _said(self) -> list[tuple[tuple[str, str], str]]:
        session = self._session
        rows = session.messages.filter(speaker=USER).order_by("-number")[:200]
        said = [
            (("your own words", f"{session.get_absolute_url()}?from={n}#message-{n}"), text)
            for n, text in rows.values_list("number", "text")
        ]
        if session.venture:
            said.append((("the venture’s description", ""), session.venture.description))
        return [(where, f"{fold(text)} ") for where, text in said]
