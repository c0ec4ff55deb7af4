import re
from collections.abc import Iterable

from board.proposals.minutes import blocks

_MARKUP = re.compile(r"[\\`*_\[\]<>|#~]|&(?=#?\w+;)")
_LIST_MARK = re.compile(r"^(\d*)([-+=.)])")


def as_markdown(minutes: blocks.Minutes) -> str:
    head = [
        f"# {_inert(minutes.title)}",
        f"Minutes of {_inert(minutes.venture)}. {minutes.dateline}.",
    ]
    return "\n\n".join([*head, *map(_block, minutes.blocks)]) + "\n"


def _inert(text: str) -> str:
    """On one line and escaped, so that nobody's words can pass for a heading, a row or a link."""
    return _LIST_MARK.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", " ".join(text.split())))


def _block(block: blocks.Block) -> str:
    match block:
        case blocks.Heading():
            return f"{'###' if block.minor else '##'} {_inert(block.text)}{_tag(block.tag)}"
        case blocks.TextBlock():
            return (f"**{block.lead}:** " if block.lead else "") + _inert(block.text)
        case blocks.StatementBlock(large=True):
            return "\n\n".join(
                [f"## {block.tag}", f"**{_inert(block.title)}**", *map(_block, block.lines)]
            )
        case blocks.StatementBlock():
            lines = [f"**{_inert(block.title)}**{_tag(block.tag)}", *map(_block, block.lines)]
            return "\n>\n".join(f"> {line}" for line in lines)
        case blocks.TableBlock(head=()):
            return "\n".join(f"- **{name.text}:** {_cell(fact)}" for name, fact in block.rows)
        case blocks.TableBlock():
            head = [_row(map(_inert, block.head)), _row("---" for _ in block.head)]
            return "\n".join([*head, *(_row(map(_cell, row)) for row in block.rows)])


def _tag(tag: str) -> str:
    return f" ({tag.lower()})" if tag else ""


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _cell(cell: blocks.TableCell) -> str:
    if cell.code:
        return f"`{cell.text}`"
    return _inert(
        f"{cell.text} ({cell.note})" if cell.text and cell.note else cell.text or cell.note
    )
