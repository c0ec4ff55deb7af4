"""A proposal's options side by side, with the gate's verdict, the vote and the fit kept apart."""

from dataclasses import dataclass
from functools import cached_property

from board.models.proposals import Option, Proposal
from board.models.traced import Traced
from board.proposals import access, fit
from board.proposals.votes.tally import Tally, tallies_of
from board.proposals.writing import standing_of
from coordinator.scoring.fit import Alignment
from preferences import gate
from preferences.accounts.access import works_in
from preferences.charts.drawing import CashChart
from preferences.charts.sources import options_chart
from preferences.checks import Standing, check_option
from preferences.errors import Refused
from preferences.models import User
from preferences.ventures.confidential import without_other_ventures


@dataclass(frozen=True)
class OptionReading:
    option: Option
    #: None, with a `problem`, when a rule made since cannot read one of the figures.
    result: gate.GateResult | None
    problem: str
    #: Both are None for a teammate: the chairman's taste is the chairman's.
    fit: Alignment | None
    engineering_fit: Alignment | None
    #: The names that it is rated on which are not the chairman's criteria, and do not count.
    unknown_criteria: list[str]

    @cached_property
    def figures(self) -> dict[str, Traced]:
        return self.option.figures

    @property
    def ratings_unconfirmed(self) -> bool:
        return any(rating.unconfirmed for rating in self.option.impact.values())


@dataclass(frozen=True)
class Comparison:
    proposal: Proposal
    standing: Standing
    readings: list[OptionReading]
    tallies: list[Tally]
    #: Ratings are on the chairman's own criteria, so they are for those who work in the venture.
    shows_ratings: bool

    @property
    def tally(self) -> Tally | None:
        """The vote to show: one under way, else the one that stands, else the latest."""
        shown = (tally for tally in self.tallies if tally.running or tally.stands)
        return next(shown, self.tallies[0] if self.tallies else None)

    @cached_property
    def cash_chart(self) -> CashChart | None:
        checked = [(one.option, one.result) for one in self.readings if one.result]
        return options_chart([(f"{option.letter}: {option}", result) for option, result in checked])

    @property
    def other_tallies(self) -> list[Tally]:
        return [tally for tally in self.tallies if tally is not self.tally]

    @property
    def ratings_unconfirmed(self) -> bool:
        return any(reading.ratings_unconfirmed for reading in self.readings)

    @property
    def excerpts(self) -> list[Traced]:
        """One figure for each passage that is quoted."""
        figures = (traced for reading in self.readings for traced in reading.figures.values())
        return list({traced.excerpt: traced for traced in figures if traced.excerpt}.values())


def compare(proposal: Proposal, viewer: User, trying: Option | None = None) -> Comparison:
    """Against the limits as they are now; or, once it is decided, as they were then.

    `trying` is an option with a change that is not saved. It stands in for the stored one.
    """
    standing = standing_of(proposal)
    options = list(proposal.options.all())
    if trying:
        options[options.index(trying)] = trying
    venture = proposal.venture
    chairs = access.chairs(viewer, proposal)
    criteria = fit.criteria_for(venture)
    readings = []
    against = proposal.decision.inputs if proposal.decision else standing.inputs
    for option in options:
        result = None
        problem = ""
        try:
            result = check_option(option.gate_input, against)
        except Refused as error:
            problem = str(error)
        if result and not chairs:
            result = without_other_ventures(result)
        business = fit.fit_of(option, venture) if chairs else None
        engineering = fit.engineering_fit_of(option, venture) if chairs else None
        unknown = [name for name in option.impact if name not in criteria]
        readings.append(OptionReading(option, result, problem, business, engineering, unknown))
    tallies = tallies_of(proposal, options)
    return Comparison(proposal, standing, readings, tallies, chairs or works_in(viewer, venture))
