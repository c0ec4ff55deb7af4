"""Where the figures in an exchange's speeches may have come from, and the link to each."""

from collections.abc import Iterator, Sequence

from board.documents.passages import Excerpt
from board.models import USER, PlanCheck, Session
from board.plans import stored
from board.plans.check_facts import check_facts
from board.plans.figures import FigureSource, KnownFigures
from board.prompts.requests import Briefing

_MOST_MESSAGES = 200
_MOST_CHECKS = 12


class SessionFigures(KnownFigures):
    """A model's own words are no source: not a note, a summary or an earlier speech."""

    def __init__(self, session: Session) -> None:
        super().__init__(stored.notation_of(session))
        self._session = session
        self._page = session.get_absolute_url()
        self.add(self._users_words)
        self.add(self._checks)

    def add_briefing(self, briefing: Briefing) -> None:
        facts = " ".join(fact.text for fact in briefing.facts)
        limits = " ; ".join(limit.text for limit in briefing.limits)
        sources = [
            FigureSource(facts, "the venture's figures", f"{self._page}#facts"),
            FigureSource(limits, "the limits", f"{self._page}#limits"),
            FigureSource(briefing.verdicts, "the proposal", f"{self._page}#proposal-panel"),
            FigureSource(briefing.venture, "the venture's description", ""),
            FigureSource(briefing.record, "past decisions", ""),
        ]
        self.add(lambda: sources)

    def add_pack(self, excerpts: Sequence[Excerpt]) -> None:
        self.add(lambda: (FigureSource(part.text, part.source, part.link) for part in excerpts))

    def add_check(self, check: PlanCheck, told: str) -> None:
        self.add(lambda: [self._of_check(check, told)])

    def _users_words(self) -> Iterator[FigureSource]:
        said = self._session.messages.filter(speaker=USER).order_by("-number")
        for number, text in said.values_list("number", "text")[:_MOST_MESSAGES]:
            yield FigureSource(text, "your message", f"{self._page}?from={number}#message-{number}")

    def _checks(self) -> Iterator[FigureSource]:
        for check in self._session.plan_checks.reverse()[:_MOST_CHECKS]:
            if result := stored.result_of(check):
                yield self._of_check(check, " ".join(fact.text for fact in check_facts(result)))

    def _of_check(self, check: PlanCheck, told: str) -> FigureSource:
        return FigureSource(told, "the check", f"{self._page}?from={check.after}#check-{check.pk}")
