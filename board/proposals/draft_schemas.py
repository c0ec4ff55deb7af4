"""The shape that a draft is held to, and how an answer of that shape is read."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, create_model
from pydantic.json_schema import SkipJsonSchema

from board.llm.interface import StatedFigure
from board.models.proposals import LETTERS
from board.models.traced import Label, Traced
from board.prompts.prose import prose
from board.proposals import writing
from board.proposals.tracing import Tracer
from board.proposals.writing import OptionText, ProposalText
from preferences import gate
from preferences.checks import Standing
from preferences.errors import Refused
from preferences.forecast import AMOUNTS, Line

_LISTS = ("technologies", "vendors")
_MOST_LINES = 6
_NO_COST = dict.fromkeys(
    ("monthly_cost", "one_off_cost"), Traced(Decimal(0), Label.COMPUTED, "no change costs nothing")
)
_one_of: Any = Literal


@dataclass(frozen=True)
class DraftShape:
    standing: Standing
    criteria: Sequence[str]
    tracer: Tracer
    today: date

    @property
    def figures(self) -> dict[str, str]:
        """The numbers that an option can have here, each with its label."""
        has_cash = self.standing.position.cash is not None
        names = [
            name for name, figure in gate.FIGURES.items() if figure.unit and not figure.formula
        ]
        for finding in self.standing.check({}).findings:
            if finding.figure not in gate.FIGURES and isinstance(finding.limit, Decimal):
                names.append(finding.figure)
        return {name: gate.figure_label(name) for name in names if name != "cash" or not has_cash}

    def full(self) -> type[BaseModel]:
        figure = _object("Figure", name=_one_of[tuple(self.figures)], value=float)
        rating = _object("Rating", criterion=_one_of[tuple(self.criteria)], rating=float)
        line = _object(
            "Line",
            label=prose(60),
            starts_on=prose(10),
            ends_on=prose(10),
            **dict.fromkeys(AMOUNTS, float),
        )
        lines: Any = Field(default=[], json_schema_extra={"maxItems": _MOST_LINES})
        option = _object(
            "Option",
            title=prose(writing.LONGEST_TITLE),
            summary=prose(600),
            risks=_list_of(prose(200), most=4),
            figures=_list_of(figure, most=len(self.figures)),
            schedule=Annotated[list[line], lines],  # type: ignore[valid-type]
            technologies=_list_of(prose(60), most=8),
            vendors=_list_of(prose(60), most=8),
            impact=_list_of(rating, most=len(self.criteria)),
            # Set by code that writes the option itself, and so not shown to a model.
            changes_nothing=Annotated[SkipJsonSchema[bool], Field(default=False)],
        )
        return _object(
            "Proposal",
            question=prose(writing.LONGEST_QUESTION),
            success_test=prose(writing.LONGEST_TEST),
            success_by=prose(10),
            options=_list_of(option, least=1, most=len(LETTERS)),
        )

    def stated(self) -> list[StatedFigure]:
        """The figures that the user's words or documents seem to give."""
        return [
            StatedFigure(name, label, tuple(map(float, values)))
            for name, label in self.figures.items()
            if (values := self.tracer.stated_for(name)[:5])
        ]

    def read(self, answer: BaseModel) -> ProposalText:
        written = answer.model_dump(by_alias=True)
        options = []
        for option in written["options"][: len(LETTERS)]:
            figures = {figure["name"]: figure["value"] for figure in option["figures"]}
            figures |= {name: names[:20] for name in _LISTS if (names := option[name])}
            impact = {rating["criterion"]: rating["rating"] for rating in option["impact"]}
            options.append(self._option(option | {"figures": figures, "impact": impact}))
        ahead = self._day_ahead(written["success_by"])
        return ProposalText(written["question"], options, written["success_test"], ahead)

    def _option(self, written: Mapping[str, Any]) -> OptionText:
        """A value that cannot be, such as a drawdown of 140%, stays unknown, so it cannot pass."""
        figures = {}
        for name, value in written["figures"].items():
            with suppress(Refused):
                self.standing.check({name: value})
                figures[name] = self.tracer.label(name, gate.clean_figures({name: value})[name])
        impact = {
            name: Traced(Decimal(str(round(rating, 2))), Label.ASSUMED)
            for name, rating in written.get("impact", {}).items()
            if 0 <= rating <= 1
        }
        if written["changes_nothing"]:
            figures |= _NO_COST
        risks = written["risks"][: writing.MOST_RISKS]
        if lines := self._lines(written["schedule"]):
            figures |= self._labelled_sums(lines)
        text = (written["title"], written["summary"], risks)
        return OptionText(*text, figures, impact, schedule=lines)

    def _lines(self, written: Sequence[Mapping[str, Any]]) -> tuple[Line, ...]:
        """Empty if one of them cannot be, since the rest would not be the whole plan."""
        lines = [
            {**line, **{name: self._day_ahead(line[name]) for name in ("starts_on", "ends_on")}}
            for line in written
        ]
        try:
            return gate.clean_schedule(lines, self.today)
        except Refused:
            return ()

    def _labelled_sums(self, lines: Sequence[Line]) -> dict[str, Traced]:
        """A sum stands for its lines. It is a guess if any amount in it is, or any date."""
        traced = {
            name: [
                self.tracer.label(name, value) for line in lines if (value := getattr(line, name))
            ]
            for name in AMOUNTS
        }
        days = [day for line in lines for day in (line.starts_on, line.ends_on) if day]
        is_dated = all(map(self.tracer.names_day, days))
        sums = {}
        for name, total in gate.sums(lines).items():
            parts = [*traced[name], *traced["cash_in"]]
            is_stated = is_dated and traced[name] and not any(part.unconfirmed for part in parts)
            sums[name] = (
                replace(parts[0], value=total) if is_stated else Traced(total, Label.ASSUMED)
            )
        return sums

    def _day_ahead(self, text: str) -> date | None:
        with suppress(ValueError):
            day = date.fromisoformat(text)
            return day if day > self.today else None
        return None


def _list_of(kind: Any, *, most: int, least: int = 0) -> Any:
    """The bounds guide the model. A longer list is cut when it is read, not refused."""
    return Annotated[list[kind], Field(json_schema_extra={"minItems": least, "maxItems": most})]


def _object(title: str, /, **kinds: Any) -> type[BaseModel]:
    """The names go in as aliases, since a chairman's own may be no Python identifier."""
    fields: dict[str, Any] = {
        f"field_{index}": (kind, Field(alias=name, title=name))
        for index, (name, kind) in enumerate(kinds.items())
    }
    return create_model(title, **fields)
