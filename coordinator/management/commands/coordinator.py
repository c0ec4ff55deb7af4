import json
import sys
from argparse import Namespace
from pathlib import Path
from typing import TypeVar

from pydantic import ValidationError

from coordinator import access
from coordinator.api import bodies, replies
from coordinator.api import schemas as shapes
from coordinator.profile import evidence, reports, suggestions
from coordinator.profile.reading import Profile, load_profile
from preferences.base.text import clean_line
from preferences.errors import Refused, TooLarge
from preferences.management.actions import ActionsCommand, AddAction, an_id, as_json, table

Body = TypeVar("Body", bound=bodies.Scoped)

_LARGEST_INPUT = 1024 * 1024
_CATEGORIES = (
    *("coding_style", "quality_priorities", "workflow", "communication"),
    *("decision_criteria", "approved_patterns", "rejected_patterns"),
)
_READ_JSON = {
    "score": "Score recommendations.",
    "fit": "Score business options by their impact.",
    "review": "Review a plan.",
    "monitor": "Check work in progress.",
    "advise": "Score, review and monitor at once.",
    "record": "Record an approval, a correction, a rejection or a choice.",
}


class Command(ActionsCommand):
    help = "Ask how well something fits the chairman, and tell the coordinator what they did."

    def add_actions(self, add: AddAction) -> None:
        add("get", "Print the profile as JSON.").add_argument("--category", choices=_CATEGORIES)
        add("summary", "Describe the profile.")
        for name, text in _READ_JSON.items():
            action = add(name, text)
            action.add_argument(
                "file", nargs="?", default="-", help="JSON; default: standard input"
            )
            if name in ("score", "advise"):
                action.add_argument("--method", help="overlap (the default) or classic")
        add("evidence", "List the evidence, newest first.")
        add("strike", "Strike out a piece of evidence.").add_argument("id")
        add("restore", "Count a struck-out piece again.").add_argument("id")
        add("rebuild", "Derive the inferred values from the evidence again.")
        add("suggestions", "List the changes that the evidence speaks for.")
        add("confirm", "Make a suggestion a directive.").add_argument("id")
        add("dismiss", "Turn a suggestion down for good.").add_argument("id")

    def do_get(self, options: Namespace) -> None:
        found = replies.profile(self._profile()).dict()
        self.write_json(found[options.category] if options.category else found)

    def do_summary(self, options: Namespace) -> None:
        found = self._profile()
        self.reply(replies.profile(found).dict(), reports.summary(found, self.chairman.notation))

    def do_score(self, options: Namespace) -> None:
        given = self._read()
        if not isinstance(given, dict) or "recommendations" not in given:
            given = {"recommendations": given if isinstance(given, list) else [given]}
        out = replies.score(self._body(bodies.ScoreIn, given), self._profile().traits)
        self.reply(out.dict(), reports.alignments(out.recommendation_alignments))

    def do_fit(self, options: Namespace) -> None:
        given = self._read()
        given = {"options": given} if isinstance(given, list) else given
        out = replies.fit(self._body(bodies.FitIn, given), self._profile().traits)
        self.reply(out.dict(), reports.alignments(out.option_alignments))

    def do_review(self, options: Namespace) -> None:
        given = self._read()
        given = {"execution_priorities": given} if isinstance(given, list) else given
        if isinstance(given, dict) and "execution_priorities" in given:
            given = {"plan": given}
        out = replies.review(self._body(bodies.ReviewIn, given), self._profile().traits)
        text = reports.review(
            out.alignment_score, out.issues, out.suggested_adjustments, out.ignored_fields
        )
        self.reply(out.dict(), text)

    def do_monitor(self, options: Namespace) -> None:
        out = replies.monitor(self._body(bodies.MonitorIn, self._read()), self._profile().traits)
        self.reply(out.dict(), reports.warnings(out))

    def do_advise(self, options: Namespace) -> None:
        out = replies.advise(self._body(bodies.AdviseIn, self._read()), self._profile().traits)
        self.reply(out.dict(), reports.advice(out))

    def do_record(self, options: Namespace) -> None:
        body = self._body(bodies.EvidenceIn, self._read())
        self._tell(replies.record(body, self.chairman, self.venture, None), "Recorded.")

    def do_evidence(self, options: Namespace) -> None:
        pieces = evidence.evidence_of(**self._whose())
        items = [as_json(shapes.EvidenceOut, piece) for piece in pieces]
        rows = (
            (p.number, p.pk, "struck out" if p.struck_at else p.kind, reports.account(p.answer))
            for p in pieces
        )
        self.reply({"items": items, "count": len(items)}, table(rows, "There is no evidence yet."))

    def do_strike(self, options: Namespace) -> None:
        piece = access.evidence_for(self.user, an_id(options.id))
        self._tell(evidence.set_struck(evidence=piece, struck=True), "Struck out.")

    def do_restore(self, options: Namespace) -> None:
        piece = access.evidence_for(self.user, an_id(options.id))
        self._tell(evidence.set_struck(evidence=piece, struck=False), "Restored.")

    def do_rebuild(self, options: Namespace) -> None:
        self._tell(evidence.rebuild_profile(**self._whose()), "Rebuilt.")

    def do_suggestions(self, options: Namespace) -> None:
        found, notation = suggestions.suggestions_for(**self._whose()), self.chairman.notation
        items = [as_json(shapes.SuggestionOut, each) for each in found]
        rows = ((s.id, s.label, reports.suggested(s, notation), s.reason) for s in found)
        self.reply({"items": items, "count": len(items)}, table(rows, "There are no suggestions."))

    def do_confirm(self, options: Namespace) -> None:
        found = suggestions.answer_suggestion(
            **self._whose(), suggestion_id=options.id, confirm=True
        )
        self.reply({"success": True}, f"Confirmed: {found.label}.")

    def do_dismiss(self, options: Namespace) -> None:
        found = suggestions.answer_suggestion(
            **self._whose(), suggestion_id=options.id, confirm=False
        )
        self.reply({"success": True}, f"Dismissed: {found.label}.")

    def _whose(self) -> access.Whose:
        return {"chairman": self.chairman, "venture": self.venture}

    def _profile(self) -> Profile:
        return load_profile(**self._whose())

    def _tell(self, lesson: evidence.Lesson, done: str) -> None:
        text = reports.lesson(lesson, done, self.chairman.notation)
        self.reply(as_json(shapes.LessonOut, lesson), text)

    def _read(self) -> object:
        path = self.options.file
        name = "Standard input" if path == "-" else clean_line(path)
        try:
            with sys.stdin.buffer if path == "-" else Path(path).open("rb") as source:
                data = source.read(_LARGEST_INPUT + 1)
            if len(data) > _LARGEST_INPUT:
                raise TooLarge(f"{name} is over 1 MB, the most that a JSON request can be.")
            return json.loads(data)
        except OSError as error:
            raise Refused(f"{name} cannot be read: {error.strerror}.") from None
        except (ValueError, RecursionError) as error:
            raise Refused(f"{name} is not valid JSON: {error}.") from None

    def _body(self, shape: type[Body], given: object) -> Body:
        if not isinstance(given, dict):
            raise Refused("The input must be a JSON object.")
        if method := getattr(self.options, "method", None):
            given = given | {"method": method}
        try:
            body = shape.model_validate(given)
        except ValidationError as error:
            problems = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}." for e in error.errors())
            raise Refused(clean_line(" ".join(problems))) from None
        if body.venture_id:
            if self.venture and self.venture.pk != body.venture_id:
                raise Refused("--venture and venture_id name different ventures.")
            self.venture = access.profile_for(self.user, body.venture_id)["venture"]
        return body
