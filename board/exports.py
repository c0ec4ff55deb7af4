"""A session as a file, with every speaker named."""

import re
from typing import Any

from board import transcript
from board.feed.events import Line
from board.models import Session
from board.shapes import MessageOut, PositionOut

FORMAT, VERSION = "boardroom-session", 1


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
        "positions": [
            PositionOut.model_validate(line).model_dump(mode="json")
            for line in lines
            if line.stance
        ],
        "insights": [line.number for line in lines if line.pinned],
    }


def as_markdown(session: Session) -> str:
    lines = transcript.all_lines(session)
    where = f"{inert(session.venture.name)}, " if session.venture else ""
    parts = [f"# {inert(str(session))}", f"{where}{session.created_at:%Y-%m-%d}"]
    if pinned := [line for line in lines if line.pinned]:
        parts.append("## Key insights")
        parts += (f"**{_who(line)}**\n\n{_quoted(line.text)}" for line in pinned)
    parts.append("## Transcript")
    for line in lines:
        parts += [f"### {_who(line)}", _quoted(line.text)]
        if line.stance:
            parts.append(f"Position ({line.disposition}): {inert(line.stance)}")
        if not line.complete:
            parts.append("*Cut short.*")
    return "\n\n".join(parts) + "\n"


def inert(text: str) -> str:
    """Escape what a Markdown reader would turn into HTML, a link or an image."""
    return re.sub(r"([\\<\[])", r"\\\1", text)


def _who(line: Line) -> str:
    return inert(f"{line.name}, {line.role}" if line.role else line.name)


def _quoted(text: str) -> str:
    """As a quotation, so that no line of it can pass for another speaker's heading."""
    return "\n".join(f"> {line}".rstrip() for line in inert(text).splitlines())
