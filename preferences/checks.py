"""The one way to check an option: `check_option`, against today or against a past decision."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import partial

from preferences import gate
from preferences.base.amounts import Notation
from preferences.base.text import clean_line
from preferences.errors import Refused
from preferences.limits import resolve_limits
from preferences.models import Chairman, Decision, User, Venture
from preferences.sheets.figure_checks import CheckedFile, check_figures_file
from preferences.store import Resolved
from preferences.validation import is_key
from preferences.ventures import confidential, positions
from preferences.waivers import services as waivers


@dataclass(frozen=True)
class Standing:
    """A venture's limits and position, read once, to hold any number of options against."""

    limits: Mapping[str, Resolved]
    position: gate.Position
    notation: Notation
    waivers: Collection[gate.Waiver] = ()
    #: Whether its results keep quiet on what the other ventures cost.
    hides_others: bool = False

    @property
    def inputs(self) -> gate.GateInput:
        """All that the gate reads, with no option yet."""
        limits = {key: found.as_limit() for key, found in self.limits.items()}
        return gate.GateInput({}, limits, self.position, (), self.waivers, self.notation)

    def check(
        self,
        figures: Mapping[str, object],
        not_applicable: Collection[str] = (),
        *,
        schedule: gate.Schedule = (),
        no_money: bool = False,
    ) -> gate.GateResult:
        return self.result_of(gate.OptionInput(figures, tuple(not_applicable), schedule, no_money))

    def result_of(self, option: gate.OptionInput) -> gate.GateResult:
        return self._shown(option, self.inputs)

    def check_file(self, data: bytes, sheet: str = "", encoding: str = "") -> CheckedFile:
        """A CSV, XLSX or JSON file with one proposal a row."""
        check = partial(self._shown, against=self.inputs)
        return check_figures_file(
            data, check=check, notation=self.notation, sheet=sheet, encoding=encoding
        )

    def _shown(self, option: gate.OptionInput, against: gate.GateInput) -> gate.GateResult:
        result = check_option(option, against)
        return confidential.without_other_ventures(result) if self.hides_others else result


def check_option(option: gate.OptionInput, against: gate.GateInput) -> gate.GateResult:
    """`against` is the `inputs` of a Standing or of a decision. Raises Refused."""
    for key in option.not_applicable:
        if not (is_key(key) and gate.is_limit(key)):
            raise Refused(f"not_applicable takes the keys of limits, not “{clean_line(key)}”.")
    return gate.evaluate(against.with_option(option))


def standing(
    *,
    chairman: Chairman,
    venture: Venture | None = None,
    supersedes: Decision | None = None,
    viewer: User | None = None,
) -> Standing:
    """Today's limits and position, as they are once the superseded decision has stopped."""
    if supersedes and (venture is None or supersedes.venture_id != venture.pk):
        raise Refused("A decision can supersede only one of the same venture.")
    return Standing(
        resolve_limits(chairman=chairman, venture=venture),
        positions.portfolio_of(chairman, without=supersedes).position(venture),
        chairman.notation,
        waivers.for_gate(venture),
        hides_others=viewer is not None and not confidential.sees_portfolio(viewer, chairman),
    )
