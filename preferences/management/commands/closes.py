from argparse import Namespace
from decimal import Decimal

from preferences.base.amounts import AmountError, Unit, format_amount, parse_amount
from preferences.closes import history, importing, services, trend
from preferences.errors import Refused
from preferences.management.actions import (
    ActionsCommand,
    AddAction,
    as_json,
    as_json_list,
    table,
    when_used,
)
from preferences.management.files import read_file
from preferences.models import MonthClose
from preferences.sheets.profit_and_loss import LineRole, MonthFigures

schemas = when_used("preferences.closes.schemas")


HEADINGS = ("Month", "Cash", "Cost", "Revenue")


class Command(ActionsCommand):
    help = "Close a month by hand, or several from a profit-and-loss sheet."

    def add_actions(self, add: AddAction) -> None:
        record = add("record", "close a month, or correct its close")
        record.add_argument("month", metavar="YYYY-MM")
        for name in ("--cash", "--cost", "--revenue"):
            record.add_argument(name, required=True, metavar="AMOUNT")
        record.add_argument(
            "--one-off-cost", default="0", metavar="AMOUNT", help="the part that will not recur"
        )
        add("list", "print the closed months")
        sheet = add("import", "close the months of a table or a profit-and-loss sheet")
        sheet.add_argument("file", metavar="FILE")
        sheet.add_argument("--sheet", default="", metavar="NAME")
        sheet.add_argument(
            "--encoding", default="", metavar="NAME", help="of a text file, such as cp1250"
        )
        sheet.add_argument("--dry-run", action="store_true", help="only print what it reads")
        sheet.add_argument("--cash", metavar="AMOUNT", help="at the end, if the sheet has none")
        for role in LineRole:
            flag = f"--{role.replace('_', '-')}-line"
            sheet.add_argument(flag, action="append", default=[], metavar="LABEL")
        for parser in (record, sheet):
            parser.add_argument(
                "--full-month",
                action="store_true",
                help="count a whole month of what began within it, and none of what ended",
            )
            parser.add_argument(
                "--keep-baseline", action="store_true", help="if it is dated after the month"
            )
        measured = add("trend", "print the growth and the season that the closes show")
        measured.add_argument("--accept", nargs="+", default=[], choices=trend.PARTS)

    def do_record(self, options: Namespace) -> None:
        close = services.close_month(
            venture=self.own_venture(),
            month=services.a_month(options.month),
            cash=self._amount(options.cash),
            cost=self._amount(options.cost),
            revenue=self._amount(options.revenue),
            one_off_cost=self._amount(options.one_off_cost),
            full_month=options.full_month,
            keep_baseline=options.keep_baseline,
            by=self.actor,
        )
        rows = [HEADINGS, self._row(close)]
        if close.expected_cash is not None:
            expected = close.expected_cash, close.expected_cost, close.expected_revenue
            rows.append(("Expected", *map(self._money, expected)))
        self.reply(
            lambda: as_json(schemas.CloseOut, close), "\n".join([table(rows), *_crossed([close])])
        )

    def do_list(self, options: Namespace) -> None:
        closes = history.closes_of(self.own_venture())
        text = table([HEADINGS, *map(self._row, closes)]) if closes else "No month is closed yet."
        self.reply(lambda: as_json_list(schemas.CloseOut, closes), text)

    def do_import(self, options: Namespace) -> None:
        preview, closes = importing.import_file(
            venture=self.own_venture(),
            data=read_file(options.file),
            sheet=options.sheet,
            encoding=options.encoding,
            labels={role: getattr(options, f"{role}_line") for role in LineRole},
            cash=None if options.cash is None else self._amount(options.cash),
            full_month=options.full_month,
            keep_baseline=options.keep_baseline,
            dry_run=options.dry_run,
            by=self.actor,
        )
        reply = schemas.import_reply(preview, closes)
        taken = (line for line in reply["lines"] if line["role"] is not LineRole.LEFT_OUT)
        text = [
            table((line["role"], line["label"]) for line in taken),
            table([HEADINGS, *map(self._row, reply["months"])]),
            *preview.reading.warnings,
            *_crossed(closes or []),
            "Nothing is stored." if closes is None else "These months are closed.",
        ]
        self.reply(lambda: as_json(schemas.ClosesImportOut, reply), "\n".join(text))

    def do_trend(self, options: Namespace) -> None:
        venture = self.own_venture()
        if options.accept:
            trend.accept(venture=venture, parts=options.accept, by=self.actor)
        data = as_json(schemas.MeasuredTrendOut, trend.measure(venture))
        rows = ((name, "not shown" if data[name] is None else data[name]) for name in trend.PARTS)
        accepted = [f"The forecast now uses {name}." for name in options.accept]
        self.reply(lambda: data, "\n".join([table(rows), *accepted]))

    def _amount(self, text: str) -> Decimal:
        try:
            return parse_amount(text, self.chairman.notation, Unit.MONEY)
        except AmountError as error:
            raise Refused(str(error)) from error

    def _money(self, amount: Decimal | None) -> str:
        return "unknown" if amount is None else format_amount(amount, self.chairman.notation)

    def _row(self, figures: MonthClose | MonthFigures) -> tuple[str, ...]:
        amounts = figures.cash, figures.cost, figures.revenue
        return f"{figures.month:%Y-%m}", *map(self._money, amounts)


def _crossed(closes: list[MonthClose]) -> list[str]:
    return [f"Crossed: {one['sentence']}" for close in closes for one in close.crossed]
