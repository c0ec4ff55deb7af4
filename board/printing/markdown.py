import re
from collections.abc import Iterable
from decimal import Decimal

from board.printing import blocks
from preferences.base.amounts import format_amount
from preferences.charts.drawing import CashChart

_MARKUP = re.compile(r"[\\`*_\[\]<>|#~]|&(?=#?\w+;)")
_LIST_MARK = re.compile(r"^(\d*)([-+=.)])")
BAR = "█"
_LONGEST_BAR = 20


def as_markdown(paper: blocks.Paper) -> str:
    head = [f"# {_inert(paper.title)}", f"{_inert(paper.byline)}. {paper.dateline}."]
    return "\n\n".join([*head, *map(_block, paper.blocks)]) + "\n"


def _inert(text: str) -> str:
    """On one line and escaped, so that nobody's words can pass for a heading, a row or a link."""
    return _LIST_MARK.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", " ".join(text.split())))


def _block(block: blocks.Block) -> str:
    match block:
        case blocks.Heading():
            return f"{'###' if block.minor else '##'} {_inert(block.text)}{_tag(block.tag)}"
        case blocks.TextBlock():
            return (f"**{_inert(block.lead)}:** " if block.lead else "") + _inert(block.text)
        case blocks.StatementBlock(large=True):
            return "\n\n".join(
                [f"## {block.tag}", f"**{_inert(block.title)}**", *map(_block, block.lines)]
            )
        case blocks.StatementBlock():
            lines = [f"**{_inert(block.title)}**{_tag(block.tag)}", *map(_block, block.lines)]
            return "\n>\n".join(f"> {line}" for line in lines)
        case blocks.TableBlock(head=()):
            return "\n".join(f"- **{name.text}:** {_cell(fact)}" for name, fact in block.rows)
        case blocks.TableBlock(of_amounts=True):
            # Code wrote every cell, and a sign reads better with no backslash before it.
            head = [_row(block.head), _row(["---", *["---:"] * (len(block.head) - 1)])]
            return "\n".join([*head, *(_row(map(_with_note, row)) for row in block.rows)])
        case blocks.TableBlock():
            head = [_row(map(_inert, block.head)), _row("---" for _ in block.head)]
            return "\n".join([*head, *(_row(map(_cell, row)) for row in block.rows)])
        case blocks.KeyFiguresBlock():
            return "\n".join(
                f"- **{figure.label}:** {_with_note(blocks.TableCell(figure.text, figure.note))}"
                for figure in block.figures
            )
        case blocks.ChartBlock():
            return _bars(block.chart)


def _bars(chart: CashChart) -> str:
    """Markdown that is pasted into a mail can hold no picture, so each month gets a bar."""
    months = chart.month_ends()
    highest = max(Decimal(1), *(cash for _, _, cash in months))
    rows = [
        _row(["Month", "Source", "Cash at its end", "Chart"]),
        _row(["---", "---", "---:", "---"]),
    ]
    for month, series, cash in months:
        amount = format_amount(cash, chart.notation, places=0).replace("-", "−")
        bar = BAR * round(_LONGEST_BAR * cash / highest)
        rows.append(_row([f"{month:%b %Y}", _inert(series.label), amount, bar]))
        if cash < 0 and series.runs_out_on:
            break
    return "\n".join(rows)


def _tag(tag: str) -> str:
    return f" ({tag.lower()})" if tag else ""


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _cell(cell: blocks.TableCell) -> str:
    if cell.code:
        return f"`{cell.text}`"
    return _inert(_with_note(cell))


def _with_note(cell: blocks.TableCell) -> str:
    return f"{cell.text} ({cell.note})" if cell.text and cell.note else cell.text or cell.note
