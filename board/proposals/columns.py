"""What the comparison page draws for each option: its figures, and a gauge for each limit."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from board.models.proposals import Ballot
from board.models.traced import Label, Traced, in_order, with_computed
from board.proposals.comparison import Comparison, OptionReading
from coordinator.scoring.fit import fit_band
from preferences import gate
from preferences.base.amounts import Notation, Unit, format_number, unit_label
from preferences.decisions.advice import DRAWDOWN, drawdown_to_offer, fixes_for
from preferences.forecast import Line

_HEADROOM = Decimal("1.08")


@dataclass(frozen=True)
class FigureRow:
    name: str
    title: str
    unit: str
    traced: Traced | None
    text: str
    typed: str

    @property
    def slug(self) -> str:
        """For an element's id. A chairman's own figure can have any name."""
        return self.name if self.name in gate.FIGURES else f"own_{self.name.encode().hex()}"


@dataclass(frozen=True)
class GaugeBar:
    """Percentages of the gauge's width. All options share a scale, so lengths can be compared."""

    length: str
    mark: str
    actual: str
    limit: str


@dataclass(frozen=True)
class Remedy:
    """A change that makes a finding pass: a figure to type in, or else other lines."""

    advice: str
    row: FigureRow | None
    schedule: Sequence[Line] = ()


@dataclass(frozen=True)
class Gauge:
    finding: gate.Finding
    bar: GaugeBar | None
    remedies: list[Remedy]
    computed_drawdown: FigureRow | None


@dataclass(frozen=True)
class Column:
    reading: OptionReading
    rows: list[FigureRow]
    computed: list[FigureRow]
    gauges: list[Gauge]
    backers: list[Ballot]
    #: Whether the last vote was held on this option at all.
    voted_on: bool

    @property
    def fixed_names(self) -> Sequence[str]:
        """The figures that have no box here, since they follow from the rest of the option."""
        option = self.reading.option
        return gate.SUMMED if option.stored_schedule or option.no_money else ()

    @property
    def guesses(self) -> list[FigureRow]:
        return [row for row in self.rows if row.traced and row.traced.unconfirmed]

    @property
    def fit_band(self) -> str:
        fit = self.reading.fit
        return fit_band(fit.alignment_score, fit.coverage) if fit else ""

    @property
    def obstacles(self) -> list[gate.Finding]:
        """Worst first."""
        findings = (gauge.finding for gauge in self.gauges)
        failing = (finding for finding in findings if finding.verdict != gate.Verdict.PASS)
        return sorted(failing, key=lambda finding: list(gate.Verdict).index(finding.verdict))


def columns_of(comparison: Comparison) -> list[Column]:
    inputs = comparison.standing.inputs
    tally = comparison.tally
    findings = [
        f for reading in comparison.readings if reading.result for f in reading.result.findings
    ]
    names = _names(comparison, findings)
    columns = []
    for reading in comparison.readings:
        result = reading.result
        every = with_computed(reading.figures, result) if result else {}
        derived = [_row(name, traced, inputs) for name, traced in every.items()]
        columns.append(
            Column(
                reading,
                rows=[_row(name, reading.figures.get(name), inputs) for name in names],
                computed=[
                    row
                    for row in derived
                    if row.name not in (*reading.figures, *gate.SUMMED, "cash")
                ],
                gauges=[_gauge(f, result, findings) for f in result.findings] if result else [],
                backers=tally.backers(reading.option.pk) if tally else [],
                voted_on=bool(tally and tally.cast and reading.option.pk in tally.titles),
            )
        )
    return columns


def _names(comparison: Comparison, findings: Sequence[gate.Finding]) -> list[str]:
    """The figures that any option has, or that a limit would read."""
    names = dict.fromkeys(gate.SUMMED)
    for reading in comparison.readings:
        names |= dict.fromkeys(reading.figures)
    for finding in findings:
        known = gate.FIGURES.get(finding.figure)
        names |= dict.fromkeys((known and known.sources) or [finding.figure])
    if comparison.standing.position.cash is not None:
        names.pop("cash", None)
    return in_order(names)


def _row(name: str, traced: Traced | None, inputs: gate.GateInput) -> FigureRow:
    notation = inputs.notation
    known = gate.FIGURES.get(name)
    unit = (known and known.unit) or inputs.units.get(name, Unit.NUMBER)
    text = typed = gate.show_actual(name, traced.value, notation, unit) if traced else ""
    if traced and isinstance(traced.value, Decimal):
        typed = format_number(traced.value, notation)
    return FigureRow(name, gate.figure_label(name), unit_label(unit, notation), traced, text, typed)


def _gauge(
    finding: gate.Finding, result: gate.GateResult, all_findings: Sequence[gate.Finding]
) -> Gauge:
    notation = result.inputs.notation
    bar = gauge_bar(finding, [peer for peer in all_findings if peer.key == finding.key], notation)
    fixes = fixes_for(finding) if finding.status == gate.Status.BREACH else []
    offered = None
    if (computed := drawdown_to_offer(result, finding)) is not None:
        offered = _row(DRAWDOWN, Traced(computed, Label.COMPUTED), result.inputs)
    return Gauge(finding, bar, [_remedy(fix, result) for fix in fixes], offered)


def _remedy(fix: gate.Fix, result: gate.GateResult) -> Remedy:
    inputs = result.inputs
    advice = gate.advise(fix, inputs.notation)
    if fix.starts_on or fix.line is not None:
        lines = inputs.with_option(fix.applied_to(inputs)).lines
        return Remedy(advice, None, lines)
    fixed = Traced(gate.number(result.figures, fix.figure) + fix.change, Label.STATED)
    return Remedy(advice, _row(fix.figure, fixed, inputs))


def gauge_bar(
    finding: gate.Finding, peers: Sequence[gate.Finding], notation: Notation
) -> GaugeBar | None:
    limit = finding.limit
    actual = finding.actual
    endless = finding.figure == "runway_months" and actual == gate.UNLIMITED
    if not isinstance(limit, Decimal) or limit <= 0 or not (endless or isinstance(actual, Decimal)):
        return None
    longest = max([limit, *(peer.actual for peer in peers if isinstance(peer.actual, Decimal))])
    # One far-off option must not squeeze the limit against the edge for all of them.
    scale = min(longest, 4 * limit) * _HEADROOM
    length = min(max(actual / scale, Decimal(0)), Decimal(1)) if isinstance(actual, Decimal) else 1
    bound = gate.show_actual(finding.figure, limit, notation, finding.unit)
    return GaugeBar(
        f"{length:.1%}",
        f"{limit / scale:.1%}",
        gate.show_actual(finding.figure, actual, notation, finding.unit),
        f"{gate.OPERATORS[finding.op]} {bound}",
    )
