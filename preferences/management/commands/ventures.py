from argparse import Namespace
from datetime import date
from decimal import Decimal

from preferences.accounts import access, chairmen, links
from preferences.base.amounts import AmountError, Notation, Unit, format_amount, parse_amount
from preferences.errors import Refused
from preferences.forecast import Forecast
from preferences.gate import show_actual
from preferences.management.actions import (
    ActionsCommand,
    AddAction,
    an_id,
    as_json,
    as_json_list,
    table,
    when_used,
)
from preferences.models import NumberFormat, Role, Stage, Venture
from preferences.state.ventures import state_of, with_state
from preferences.ventures import positions
from preferences.ventures import services as ventures

schemas = when_used("preferences.ventures.schemas")
accounts_api = when_used("preferences.accounts.api")


AMOUNTS = ("cash", "monthly_cost", "monthly_revenue")
SETTINGS = ("currency", "number_format", "time_zone")


class Command(ActionsCommand):
    help = "Create ventures, set their baselines and currency, and invite people."

    def add_actions(self, add: AddAction) -> None:
        add("list", "print your ventures")
        create = add("create", "create a venture")
        update = add("update", "change a venture")
        create.add_argument("name", metavar="NAME")
        update.add_argument("--name")
        for parser in (create, update):
            parser.add_argument("--description")
            parser.add_argument("--stage", choices=Stage.values)
        baseline = add("baseline", "set the baseline, which absorbs what has started")
        baseline.add_argument("--cash", required=True, metavar="AMOUNT")
        for side in ("cost", "revenue"):
            baseline.add_argument(
                f"--monthly-{side}", metavar="AMOUNT", help="left out, it stays as it is"
            )
            baseline.add_argument(f"--{side}-growth", metavar="PERCENT", help="a month")
        baseline.add_argument(
            "--revenue-by-month", nargs="+", metavar="AMOUNT", help="twelve, from January"
        )
        baseline.add_argument("--as-of", type=date.fromisoformat, metavar="YYYY-MM-DD")
        baseline.add_argument(
            "--carry-over", nargs="+", default=[], metavar="ID", help="decisions not yet paid"
        )
        add("position", "print the baseline plus the commitments")
        add("forecast", "print the cash of the next 24 months")
        add("archive", "close a venture to new decisions")
        add("restore", "open an archived venture again")
        invite = add("invite", "print an invitation link")
        invite.add_argument("--role", choices=Role.values, default=Role.TEAMMATE.value)
        settings = add("settings", "print or change what all your ventures share")
        settings.add_argument("--currency", metavar="CODE")
        settings.add_argument("--number-format", choices=NumberFormat.values)
        settings.add_argument("--time-zone", metavar="NAME")

    def do_list(self, options: Namespace) -> None:
        found = with_state(access.ventures_of(self.user))
        rows = ((venture.name, venture.stage, state_of(venture).value) for venture in found)
        self.reply(lambda: as_json_list(schemas.VentureOut, found), table(rows, "No ventures yet."))

    def do_create(self, options: Namespace) -> None:
        venture = ventures.create_venture(
            name=options.name,
            description=options.description or "",
            stage=Stage(options.stage or Stage.IDEA),
            by=self.actor,
        )
        self.reply(lambda: as_json(schemas.VentureOut, venture), f"Created {venture}.")

    def do_update(self, options: Namespace) -> None:
        venture = ventures.update_venture(
            venture=self.own_venture(),
            name=options.name,
            description=options.description,
            stage=options.stage,
            by=self.actor,
        )
        self.reply(lambda: as_json(schemas.VentureOut, venture), f"Saved {venture}.")

    def do_baseline(self, options: Namespace) -> None:
        def read(text: str | None, unit: Unit, *, monthly: bool = True) -> Decimal | None:
            notation = self.chairman.notation
            if text is None:
                return None
            try:
                return parse_amount(text, notation, unit, monthly=monthly)
            except AmountError as error:
                raise Refused(str(error)) from error

        season = options.revenue_by_month
        positions.set_baseline(
            venture=self.own_venture(),
            cash=read(options.cash, Unit.MONEY, monthly=False),
            monthly_cost=read(options.monthly_cost, Unit.MONEY),
            monthly_revenue=read(options.monthly_revenue, Unit.MONEY),
            cost_growth_pct=read(options.cost_growth, Unit.PERCENT),
            revenue_growth_pct=read(options.revenue_growth, Unit.PERCENT),
            revenue_by_month=season and [read(text, Unit.MONEY) for text in season],
            as_of=options.as_of,
            carry_over=[an_id(text) for text in options.carry_over],
            by=self.actor,
        )
        self.do_position(options)

    def do_position(self, options: Namespace) -> None:
        venture = self.own_venture()
        position = positions.position_of(venture)

        def money(amount: Decimal | None) -> str:
            return "unknown" if amount is None else format_amount(amount, venture.chairman.notation)

        totals = table((name, money(getattr(position, name))) for name in AMOUNTS)
        commitments = table(
            (row.pk, row, f"{money(row.monthly_cost)} a month", f"{money(row.one_off_cost)} once")
            for row in positions.open_commitments(venture)
        )
        self.reply(
            lambda: as_json(schemas.VenturePositionOut, schemas.position_reply(venture)),
            f"{totals}\n{commitments}".strip(),
        )

    def do_forecast(self, options: Namespace) -> None:
        venture = self.own_venture()
        forecast = positions.forecast_of(venture)
        text = "Cash is unknown. Set a baseline."
        if forecast:
            text = _forecast_text(forecast, venture.chairman.notation)
        self.reply(
            lambda: as_json(schemas.VentureForecastOut, schemas.forecast_reply(venture)), text
        )

    def do_archive(self, options: Namespace) -> None:
        self._archive(self.own_venture(), True)

    def do_restore(self, options: Namespace) -> None:
        self._archive(self.own_venture(), False)

    def do_invite(self, options: Namespace) -> None:
        link = links.invite(by=self.actor, role=Role(options.role), venture=self.venture)
        self.reply(lambda: {"link": link}, link)

    def do_settings(self, options: Namespace) -> None:
        chairman = chairmen.update_chairman(
            currency=options.currency,
            number_format=options.number_format,
            time_zone=options.time_zone,
            by=self.actor,
        )
        rows = ((name, getattr(chairman, name)) for name in SETTINGS)
        self.reply(lambda: as_json(accounts_api.ChairmanOut, chairman), table(rows))

    def _archive(self, venture: Venture, archived: bool) -> None:
        ventures.set_archived(venture=venture, archived=archived, by=self.actor)
        done = "Archived" if archived else "Restored"
        self.reply(lambda: as_json(schemas.VentureOut, venture), f"{done} {venture}.")


def _forecast_text(forecast: Forecast, notation: Notation) -> str:
    runway = show_actual("runway_months", forecast.runway_months, notation)
    runs_out = f", until {forecast.runs_out_on}" if forecast.runs_out_on else ""
    names = ("cost", "revenue", "one_off_cost", "cash_in", "cash")
    months = (
        (f"{row.month:%Y-%m}", *(format_amount(getattr(row, name), notation) for name in names))
        for row in forecast.months
    )
    return f"Runway: {runway}{runs_out}\n{table([('month', *names), *months])}"
