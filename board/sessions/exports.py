"""A session as a file, with every speaker named."""

import json
import re
from typing import Any

from django.http import HttpResponse

from board.models import PlanCheck, Session, SessionEvent
from board.plans.figures import with_unchecked_marked
from board.plans.schemas import checks_out
from board.plans.stored import checks_in
from board.sessions import transcript
from board.sessions.schemas import MessageOut, PositionOut
from board.streaming.events import TranscriptLine
from preferences.base.downloads import MARKDOWN, attachment, file_name

FORMAT = "boardroom-session"
VERSION = 1


def download(session: Session, extension: str) -> HttpResponse:
    name = file_name(session.title, extension, otherwise="session")
    if extension == "json":
        content = json.dumps(as_json(session), indent=2)
        return attachment(content, name=name, content_type="application/json")
    return attachment(as_markdown(session), name=name, content_type=MARKDOWN)


def as_json(session: Session) -> dict[str, Any]:
    lines = transcript.all_lines(session)
    return {
        "format": FORMAT,
        "version": VERSION,
        "id": str(session.pk),
        "title": str(session),
        "venture": session.venture.name if session.venture else None,
        "created_at": session.created_at.isoformat(),
        "messages": [MessageOut.model_validate(line).model_dump(mode="json") for line in lines],
        "checks": [check.model_dump(mode="json") for check in checks_out(checks_in(session))],
        "positions": [
            PositionOut.model_validate(line).model_dump(mode="json")
            for line in lines
            if line.stance and not line.replaced
        ],
        "insights": [line.number for line in lines if line.pinned],
    }


def as_markdown(session: Session) -> str:
    lines = transcript.all_lines(session)
    where = f"{_inert(session.venture.name)}, " if session.venture else ""
    parts = [f"# {_inert(str(session))}", f"{where}{session.day_of(session.created_at)}"]
    standing = [line for line in lines if not line.replaced]
    if pinned := [line for line in lines if line.pinned]:
        parts.append("## Key insights")
        parts += (f"**{_who(line)}**\n\n{_speech(line)}" for line in pinned)
    parts.append("## Transcript")
    for entry in transcript.with_events(session, standing):
        if isinstance(entry, PlanCheck):
            parts += _check(entry)
        else:
            parts += [f"*{entry}*"] if isinstance(entry, SessionEvent) else _message(entry)
    if replaced := [line for line in lines if line.replaced]:
        parts.append("## Replaced by a retry")
        parts += (f"**{_who(line)}**\n\n{_speech(line)}" for line in replaced)
    return "\n\n".join(parts) + "\n"


def _check(check: PlanCheck) -> list[str]:
    parts = []
    for checked in checks_out([check]):
        headline, *rest = map(_inert, checked.lines)
        parts += [f"**{headline}**", "\n".join(f"- {line}" for line in rest)]
    return parts


def _message(line: TranscriptLine) -> list[str]:
    parts = [f"### {_who(line)}", _speech(line)]
    if line.stance:
        parts.append(f"Position ({line.disposition}): {_inert(line.stance)}")
    if not line.complete:
        parts.append("*Cut short.*")
    return parts


def _speech(line: TranscriptLine) -> str:
    """With the mark of each quotation, so that an invented one is not passed on as sound."""
    marks = []
    for quotation in line.quotations:
        mark = f"**{quotation['status'].replace('_', ' ').capitalize()}:** “{quotation['text']}”"
        if source := quotation.get("source"):
            mark += f" in {source}"
        if left_out := quotation.get("left_out"):
            mark += f", leaving out “{left_out}”"
        marks.append(f"- {_inert(mark)}")
    text = with_unchecked_marked(line.text, line.figures)
    return "\n\n".join(filter(None, [_quoted(text), "\n".join(marks)]))


def _inert(text: str) -> str:
    """Escape what a Markdown reader would turn into HTML, a link or an image."""
    return re.sub(r"([\\<\[])", r"\\\1", text)


def _who(line: TranscriptLine) -> str:
    who = _inert(f"{line.name}, {line.role}" if line.role else line.name)
    return f"{who} (replaced)" if line.replaced else who


def _quoted(text: str) -> str:
    """As a quotation, so that no line of it can pass for another speaker's heading."""
    return "\n".join(f"> {line}".rstrip() for line in _inert(text).splitlines())
