"""The shape that a draft is held to, and how an answer of that shape is read."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from typing import Annotated, Any, Literal

from django.utils.text import capfirst
from pydantic import BaseModel, Field, create_model

from board.models.proposals import LETTERS
from board.models.traced import Label, Traced
from board.prompts.prose import prose
from board.proposals import writing
from board.proposals.tracing import Tracer
from board.proposals.writing import OptionText, ProposalText
from preferences import gate
from preferences.base.text import clean_line
from preferences.checks import Standing
from preferences.errors import Refused

_LISTS = ("technologies", "vendors")
_TINY_TESTS = ("It covers its costs", "Revenue grows", "Cash has not run low")
#: Asked what waiting means, a tiny model describes going ahead.
_WAITING = "Change nothing for now."
_NO_COST = dict.fromkeys(
    ("monthly_cost", "one_off_cost"), Traced(Decimal(0), Label.COMPUTED, "no change costs nothing")
)
_ASKED = re.compile(
    r"\b(?:Should|Shall|Can|Do) (?:I|we) (?:[^.!?]|\.(?=\d)){5,150}\?", re.IGNORECASE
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
        option = _object(
            "Option",
            title=prose(writing.LONGEST_TITLE, tiny=False),
            summary=prose(600, tiny=False),
            risks=_list_of(prose(200, tiny=False), most=4),
            figures=_list_of(figure, most=len(self.figures)),
            technologies=_list_of(prose(60, tiny=False), most=8),
            vendors=_list_of(prose(60, tiny=False), most=8),
            impact=_list_of(rating, most=len(self.criteria)),
        )
        return _object(
            "Proposal",
            question=prose(writing.LONGEST_QUESTION, tiny=False),
            success_test=prose(writing.LONGEST_TEST, tiny=False),
            success_by=prose(10, tiny=False),
            options=_list_of(option, least=1, most=len(LETTERS)),
        )

    def tiny(self, users_words: str) -> type[BaseModel]:
        """Going ahead on the figures that the user gave, or waiting, which adds nothing.

        That much a tiny model can fill in. Left free it invents the sums, and its ratings are
        the same for every option, so it gives none.
        """
        stated = {name: self.tracer.stated_for(name)[:5] for name in self.figures}
        ahead = {name: gate.json_ready(values) for name, values in stated.items() if values}
        waiting = {"cash": ahead["cash"]} if "cash" in ahead else {}
        question = prose(writing.LONGEST_QUESTION, tiny=True, openings=["Should we"], words=10)
        if asked := _ASKED.search(clean_line(users_words)):
            question = _one_of[asked[0]]
        going_ahead = prose(600, tiny=True, openings=["Going ahead would mean"])
        return _object(
            "Proposal",
            question=question,
            success_test=_one_of[_TINY_TESTS],
            go_ahead=_tiny_option("GoAhead", going_ahead, ahead),
            wait=_tiny_option("Wait", _one_of[_WAITING], waiting),
        )

    def read(self, answer: BaseModel) -> ProposalText:
        written = answer.model_dump(by_alias=True)
        if "options" not in written:
            action = written["question"].split(" ", 2)[2].rstrip(".?")[: writing.LONGEST_TITLE]
            go_ahead = self._option(written["go_ahead"] | {"title": capfirst(action)})
            wait = self._option(written["wait"] | {"title": "Carry on as now"})
            options = [go_ahead, replace(wait, figures={**wait.figures, **_NO_COST})]
            return ProposalText(written["question"], options, written["success_test"])
        options = []
        for option in written["options"][: len(LETTERS)]:
            figures = {figure["name"]: figure["value"] for figure in option["figures"]}
            figures |= {name: names[:20] for name in _LISTS if (names := option[name])}
            impact = {rating["criterion"]: rating["rating"] for rating in option["impact"]}
            options.append(self._option(option | {"figures": figures, "impact": impact}))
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
                figures[name] = self.tracer.label(name, gate.clean_figures({name: value})[name])
        impact = {
            name: Traced(Decimal(str(round(rating, 2))), Label.ASSUMED)
            for name, rating in written.get("impact", {}).items()
            if 0 <= rating <= 1
        }
        risks = [written["risk"]] if "risk" in written else written["risks"][: writing.MOST_RISKS]
        return OptionText(written["title"], written["summary"], risks, figures, impact)


def _tiny_option(
    name: str, summary: Any, figures: Mapping[str, Sequence[float]]
) -> type[BaseModel]:
    numbers = {figure: _one_of[tuple(values)] for figure, values in figures.items()}
    return _object(
        name,
        summary=summary,
        risk=prose(200, tiny=True, openings=["The main risk is"]),
        figures=_object(f"{name}Figures", **numbers),
    )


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
