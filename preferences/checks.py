"""Running the gate on what the database holds now. Nothing here writes."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

from preferences import gate
from preferences.base.amounts import Notation
from preferences.base.text import clean_line
from preferences.errors import Refused
from preferences.limits import resolve_limits
from preferences.models import Chairman, Decision, Venture
from preferences.sheets.figures import CheckedFile, check_figures_file
from preferences.store import Resolved
from preferences.validation import is_key
from preferences.ventures import positions
from preferences.waivers import services as waivers


@dataclass(frozen=True)
class Standing:
    """A venture's limits and position, read once, to hold any number of options against."""

    limits: Mapping[str, Resolved]
    position: gate.Position
    notation: Notation
    waivers: Collection[gate.Waiver] = ()

    def check(
        self, figures: Mapping[str, object], not_applicable: Collection[str] = ()
    ) -> gate.GateResult:
        for key in not_applicable:
            if not (is_key(key) and gate.is_limit(key)):
                raise Refused(f"not_applicable takes the keys of limits, not “{clean_line(key)}”.")
        limits = {key: found.as_limit() for key, found in self.limits.items()}
        inputs = gate.GateInput(
            figures, limits, self.position, tuple(not_applicable), self.waivers, self.notation
        )
        try:
            return gate.evaluate(inputs)
        except gate.FigureError as error:
            raise Refused(str(error)) from error

    def check_file(self, data: bytes, sheet: str = "") -> CheckedFile:
        """A CSV, XLSX or JSON file with one proposal a row."""
        return check_figures_file(data, check=self.check, notation=self.notation, sheet=sheet)


def standing(
    *, chairman: Chairman, venture: Venture | None = None, supersedes: Decision | None = None
) -> Standing:
    """What a decision that `supersedes` another is held against leaves that one's money out."""
    if supersedes and (venture is None or supersedes.venture_id != venture.pk):
        raise Refused("A decision can supersede only one of the same venture.")
    return Standing(
        resolve_limits(chairman=chairman, venture=venture),
        positions.portfolio_of(chairman, without=supersedes).position(venture),
        chairman.notation,
        waivers.for_gate(venture),
    )
