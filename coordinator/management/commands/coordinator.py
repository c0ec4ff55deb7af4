import json
from argparse import Namespace
from typing import TypeVar
from uuid import UUID

from coordinator.learning.schemas import EvidenceIn
from coordinator.profile import evidence, reports, suggestions
from coordinator.profile.reading import Profile, load_profile, profile_scope
from coordinator.scoring.schemas import (
    AdviseIn,
    FitIn,
    MonitorIn,
    ReviewIn,
    ScopedIn,
    ScoreIn,
    parse,
)
from preferences.base.text import clean_line
from preferences.errors import Refused, TooLarge
from preferences.management.actions import (
    ActionsCommand,
    AddAction,
    an_id,
    as_json,
    as_json_list,
    table,
    when_used,
)
from preferences.management.files import opened
from preferences.models import Actor

advice = when_used("coordinator.scoring.advice")
monitoring = when_used("coordinator.scoring.monitoring")
plan_checks = when_used("coordinator.profile.plan_checks")
schemas = when_used("coordinator.profile.schemas")

Body = TypeVar("Body", bound=ScopedIn)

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
        found = schemas.ProfileOut.of(self._profile()).dict()
        self.write_json(found[options.category] if options.category else found)

    def do_summary(self, options: Namespace) -> None:
        found = self._profile()
        text = reports.summary(found, self.chairman.notation)
        self.reply(lambda: schemas.ProfileOut.of(found).dict(), text)

    def do_score(self, options: Namespace) -> None:
        given = self._read()
        if not isinstance(given, dict) or "recommendations" not in given:
            given = {"recommendations": given if isinstance(given, list) else [given]}
        out = advice.score_recommendations(self._body(ScoreIn, given), self._profile().traits)
        self.reply(out.model_dump, reports.alignments(out.recommendation_alignments))

    def do_fit(self, options: Namespace) -> None:
        given = self._read()
        given = {"options": given} if isinstance(given, list) else given
        out = advice.score_options(self._body(FitIn, given), self._profile().traits)
        self.reply(out.model_dump, reports.alignments(out.option_alignments))

    def do_review(self, options: Namespace) -> None:
        given = self._read()
        given = {"execution_priorities": given} if isinstance(given, list) else given
        if isinstance(given, dict) and "plan" not in given:
            given = {"plan": given}
        out = plan_checks.review(self._body(ReviewIn, given).plan, self._venture_id(), self.actor)
        text = reports.review(out, out.alignment_score, out.suggested_adjustments)
        self.reply(out.model_dump, text)

    def do_monitor(self, options: Namespace) -> None:
        out = monitoring.monitor(self._body(MonitorIn, self._read()), self._profile().traits)
        self.reply(out.model_dump, reports.warnings(out))

    def do_advise(self, options: Namespace) -> None:
        out = plan_checks.advise(self._body(AdviseIn, self._read()), self._venture_id(), self.actor)
        self.reply(out.model_dump, reports.advice(out))

    def do_record(self, options: Namespace) -> None:
        body = self._body(EvidenceIn, self._read())
        answer = body.model_copy(update={"venture_id": self._venture_id()})
        self._tell(evidence.record_evidence(answer=answer, by=Actor(self.user)), "Recorded.")

    def do_evidence(self, options: Namespace) -> None:
        pieces = evidence.evidence_of(self.chairman, self.venture)
        rows = []
        for piece in pieces:
            state = "struck out" if piece.struck_at else piece.kind
            rows.append((piece.number, piece.pk, state, reports.describe_answer(piece.answer)))
        self.reply(
            lambda: {"items": as_json_list(schemas.EvidenceOut, pieces), "count": len(pieces)},
            table(rows, "There is no evidence yet."),
        )

    def do_strike(self, options: Namespace) -> None:
        struck = options.action == "strike"
        piece_id = an_id(options.id)
        update = evidence.set_struck(evidence_id=piece_id, struck=struck, by=Actor(self.user))
        self._tell(update, "Struck out." if struck else "Restored.")

    do_restore = do_strike

    def do_rebuild(self, options: Namespace) -> None:
        update = evidence.rebuild_profile(venture_id=self._venture_id(), by=Actor(self.user))
        self._tell(update, "Rebuilt.")

    def do_suggestions(self, options: Namespace) -> None:
        found = suggestions.suggestions_for(self.chairman, self.venture)
        notation = self.chairman.notation
        rows = ((s.id, s.label, reports.suggested(s, notation), s.reason) for s in found)
        self.reply(
            lambda: {"items": as_json_list(schemas.SuggestionOut, found), "count": len(found)},
            table(rows, "There are no suggestions."),
        )

    def do_confirm(self, options: Namespace) -> None:
        confirm = options.action == "confirm"
        found = suggestions.answer_suggestion(
            suggestion_id=options.id,
            confirm=confirm,
            venture_id=self._venture_id(),
            by=Actor(self.user),
        )
        self.reply(
            lambda: {"success": True}, f"{'Confirmed' if confirm else 'Dismissed'}: {found.label}."
        )

    do_dismiss = do_confirm

    def _venture_id(self) -> UUID | None:
        return self.venture.pk if self.venture else None

    def _profile(self) -> Profile:
        return load_profile(self.chairman, self.venture)

    def _tell(self, update: evidence.ProfileUpdate, done: str) -> None:
        text = reports.profile_update(update, done, self.chairman.notation)
        self.reply(lambda: as_json(schemas.ProfileUpdateOut, update), text)

    def _read(self) -> object:
        path = self.options.file
        name = "Standard input" if path == "-" else clean_line(path)
        with opened(path) as source:
            data = source.read(_LARGEST_INPUT + 1)
        if len(data) > _LARGEST_INPUT:
            raise TooLarge(f"{name} is over 1 MB, the most that a JSON request can be.")
        try:
            return json.loads(data)
        except (ValueError, RecursionError) as error:
            raise Refused(f"{name} is not valid JSON: {error}.") from None

    def _body(self, schema: type[Body], given: object) -> Body:
        if not isinstance(given, dict):
            raise Refused("The input must be a JSON object.")
        if method := getattr(self.options, "method", None):
            given = given | {"method": method}
        body = parse(schema, given)
        if body.venture_id:
            if self.venture and self.venture.pk != body.venture_id:
                raise Refused("--venture and venture_id name different ventures.")
            _, self.venture = profile_scope(self.user, body.venture_id)
        return body
