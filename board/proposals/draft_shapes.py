"""The shape that a draft is held to, and how an answer of that shape is read."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any, Literal

from pydantic import BaseModel, Field, create_model

from board.models.proposals import LETTERS
from board.proposals import writing
from board.proposals.shaping import prose
from board.proposals.traced import Label, Traced
from board.proposals.tracing import Tracer
from board.proposals.writing import OptionText, ProposalText
from preferences import gate
from preferences.checks import Standing
from preferences.errors import Refused
from preferences.gate.figures import clean_figures

_LISTS = ("technologies", "vendors")
_TINY_RATINGS = (0.1, 0.3, 0.5, 0.7, 0.9)
_one_of: Any = Literal
_many: Any = list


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
        names = [name for name, each in gate.FIGURES.items() if each.unit and not each.formula]
        for finding in self.standing.check({}).findings:
            if finding.figure not in gate.FIGURES and isinstance(finding.limit, Decimal):
                names.append(finding.figure)
        return {name: gate.figure_label(name) for name in names if name != "cash" or not has_cash}

    def full(self) -> type[BaseModel]:
        figure = _object("Figure", name=_one_of[tuple(self.figures)], value=float)
        rating = _object("Rating", criterion=_one_of[tuple(self.criteria)], rating=float)
        option = _object(
            "Option",
            title=prose(writing.LONGEST_TITLE, tiny=False),
            summary=prose(600, tiny=False),
            risks=_many[prose(200, tiny=False)],
            figures=_many[figure],
            technologies=_many[prose(60, tiny=False)],
            vendors=_many[prose(60, tiny=False)],
            impact=_many[rating],
        )
        options = Field(json_schema_extra={"minItems": 1, "maxItems": len(LETTERS)})
        return create_model(
            "Proposal",
            question=(prose(writing.LONGEST_QUESTION, tiny=False), ...),
            success_test=(prose(writing.LONGEST_TEST, tiny=False), ...),
            success_by=(prose(10, tiny=False), ...),
            options=(_many[option], options),
        )

    def tiny(self, users_words: str) -> type[BaseModel]:
        """Going ahead on the figures that the user gave, or waiting, which adds nothing.

        That much a tiny model can fill in. Left free, it invents both the question and the sums.
        """
        stated = {name: self.tracer.stated_for(name)[:5] for name in self.figures}
        ahead = {name: gate.json_ready(values) for name, values in stated.items() if values}
        waiting = {"monthly_cost": [0], "one_off_cost": [0]}
        if "cash" in ahead:
            waiting["cash"] = ahead["cash"]
        sentences = (each.strip() for each in re.findall(r"(?:[^.!?\n]|\.(?=\d))+\?", users_words))
        asked = [each for each in sentences if 20 <= len(each) <= writing.LONGEST_QUESTION]
        asked = [each for each in asked if re.search(r"(?i)\b(?:I|we)\b", each)][:1]
        return _object(
            "Proposal",
            question=_one_of[tuple(asked)]
            if asked
            else prose(writing.LONGEST_QUESTION, tiny=True, openings=["Should we"], words=10),
            success_test=prose(writing.LONGEST_TEST, tiny=True, openings=["The business"], words=9),
            first=self._tiny_option("First", ["Go ahead and"], ahead),
            second=self._tiny_option("Second", ["Wait and", "Wait until"], waiting),
        )

    def _tiny_option(
        self, name: str, openings: Sequence[str], figures: Mapping[str, Sequence[float]]
    ) -> type[BaseModel]:
        numbers = {figure: _one_of[tuple(values)] for figure, values in figures.items()}
        ratings = dict.fromkeys(self.criteria, _one_of[_TINY_RATINGS])
        return _object(
            name,
            title=prose(writing.LONGEST_TITLE, tiny=True, openings=openings, words=8),
            summary=prose(600, tiny=True, openings=["The business would"], words=16),
            risk=prose(200, tiny=True, openings=["The main risk is"], words=14),
            figures=_object(f"{name}Figures", **numbers),
            impact=_object(f"{name}Impact", **ratings),
        )

    def read(self, answer: BaseModel) -> ProposalText:
        written = answer.model_dump(by_alias=True)
        if "options" not in written:
            pair = (written["first"], written["second"])
            options = [
                self._option(each | {"title": each["title"].rstrip(".?"), "risks": [each["risk"]]})
                for each in pair
            ]
            return ProposalText(written["question"], options, written["success_test"].rstrip("."))
        options = []
        for each in written["options"][: len(LETTERS)]:
            figures = {figure["name"]: figure["value"] for figure in each["figures"]}
            figures |= {name: names[:20] for name in _LISTS if (names := each[name])}
            impact = {rating["criterion"]: rating["rating"] for rating in each["impact"]}
            options.append(self._option(each | {"figures": figures, "impact": impact}))
        by = None
        with suppress(ValueError):
            by = date.fromisoformat(written["success_by"])
        ahead = by if by and by > self.today else None
        return ProposalText(written["question"], options, written["success_test"], ahead)

    def _option(self, written: Mapping[str, Any]) -> OptionText:
        """A value that cannot be, such as a drawdown of 140%, stays unknown, so it cannot pass."""
        figures = {}
        for name, value in written["figures"].items():
            with suppress(Refused):
                self.standing.check({name: value})
                figures[name] = self.tracer.label(name, clean_figures({name: value})[name])
        impact = {
            name: Traced(Decimal(str(round(rating, 2))), Label.ASSUMED)
            for name, rating in written["impact"].items()
            if 0 <= rating <= 1
        }
        risks = written["risks"][: writing.MOST_RISKS]
        return OptionText(written["title"], written["summary"], risks, figures, impact)


def _object(title: str, /, **kinds: Any) -> type[BaseModel]:
    """The names go in as aliases, since a chairman's own may be no Python identifier."""
    fields: dict[str, Any] = {
        f"field_{index}": (kind, Field(alias=name, title=name))
        for index, (name, kind) in enumerate(kinds.items())
    }
    return create_model(title, **fields)
