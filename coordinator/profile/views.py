import json
from functools import cached_property
from typing import Any
from uuid import UUID, uuid4

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from coordinator.learning.criteria import STARTING_PAIRS
from coordinator.learning.schemas import EvidenceIn
from coordinator.profile import evidence, forms, profile_page, reports, suggestions
from coordinator.profile.keys import TITLES
from coordinator.profile.reading import Profile, load_profile, profile_scope
from coordinator.scoring.fit import Alignment, score
from coordinator.scoring.plans import Reallocation, review_plan
from coordinator.scoring.schemas import Method, parse
from coordinator.scoring.traits import Category, Key, words
from preferences.accounts.access import actor_of, person
from preferences.base.navigation import id_in_query, next_page
from preferences.errors import Refused
from preferences.keys import key_label, show_value

_RATINGS = ((0.2, "poor"), (0.4, "weak"), (0.6, "fair"), (0.8, "good"), (1, "excellent"))


class _ProfileRequest:
    """A request for one of the profile's pages, for all ventures or the one in its query."""

    def __init__(self, request: HttpRequest) -> None:
        self.request = request
        self.venture_id = id_in_query(request, "venture")
        self.chairman, self.venture = profile_scope(person(request), self.venture_id)
        self.query = f"?venture={self.venture_id}" if self.venture else "?"

    @cached_property
    def profile(self) -> Profile:
        return load_profile(self.chairman, self.venture)

    @cached_property
    def shows_coding(self) -> bool:
        return profile_page.shows_coding(self.profile, self.chairman.user)

    def go_to(self, route: str) -> HttpResponse:
        return redirect(reverse(route) + self.query.rstrip("?"))

    def page(self, name: str, **context: Any) -> HttpResponse:
        ventures = self.chairman.ventures.filter(archived_at=None)
        shared = {"tab": name, "venture": self.venture, "ventures": ventures, "query": self.query}
        context["coding"] = self.shows_coding
        return render(self.request, f"coordinator/profile/{name}.html", shared | context)


@login_required
@require_safe
def profile(request: HttpRequest) -> HttpResponse:
    scope = _ProfileRequest(request)
    found = scope.profile
    notation = scope.chairman.notation
    names = dict(scope.chairman.ventures.values_list("pk", "name"))
    offered = [
        {
            "suggestion": suggestion,
            "value": reports.suggested(suggestion, notation),
            "current": show_value(suggestion.key, suggestion.current, notation),
            "category": suggestion.key.partition(".")[0],
            "where": names[suggestion.venture_id] if suggestion.venture_id else "",
        }
        for suggestion in suggestions.suggestions_for(scope.chairman, scope.venture)
        if suggestion.is_news
    ]
    return scope.page(
        "profile",
        profile=found,
        sections=profile_page.sections(found, notation, coding=scope.shows_coding),
        suggestions=offered,
        pairs_left=max(STARTING_PAIRS - len(found.learned.evidence[Category.DECISION]), 0),
    )


@login_required
@require_POST
def answer(request: HttpRequest, suggestion_id: str, *, confirm: bool) -> HttpResponse:
    scope = _ProfileRequest(request)
    by = actor_of(request)
    found = suggestions.answer_suggestion(
        suggestion_id=suggestion_id, confirm=confirm, venture_id=scope.venture_id, by=by
    )
    dismissed = f"Dismissed: {found.label}. That value will not be suggested again."
    messages.success(request, f"Confirmed: {found.label}." if confirm else dismissed)
    return scope.go_to("coordinator")


@login_required
@require_safe
def list_evidence(request: HttpRequest) -> HttpResponse:
    scope = _ProfileRequest(request)
    category = next((known for known in Category if known == request.GET.get("category")), None)
    pieces = evidence.evidence_of(scope.chairman, scope.venture)
    if category:
        numbers = scope.profile.learned.evidence[category]
        pieces = evidence.evidence_of(scope.chairman).filter(number__in=numbers[-10_000:])
    page = Paginator(pieces, 30).get_page(request.GET.get("page"))
    return scope.page(
        "evidence",
        page=page,
        pieces=[(piece, reports.describe_answer(piece.answer, category)) for piece in page],
        category=category,
        category_title=category and TITLES[category],
    )


@login_required
@require_POST
def strike(request: HttpRequest, evidence_id: UUID, *, struck: bool) -> HttpResponse:
    update = evidence.set_struck(evidence_id=evidence_id, struck=struck, by=actor_of(request))
    done = "Struck out." if struck else "Restored."
    notation = person(request).chairman.notation
    messages.success(request, reports.profile_update(update, done, notation))
    return redirect(next_page(request, "coordinator-evidence"))


@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def pairs(request: HttpRequest) -> HttpResponse:
    scope = _ProfileRequest(request)
    if request.method == "POST":
        return _answer_pair(scope)
    pair = evidence.pair_to_ask(scope.chairman, scope.venture)
    return scope.page(
        "pairs",
        cards=[_card(option, pair.options) for option in pair.options],
        options=json.dumps(pair.options),
        question=uuid4(),
        number=pair.answered + 1,
        total=STARTING_PAIRS,
    )


def _card(option: dict[str, float], pair: list[dict[str, float]]) -> list[tuple[str, float, str]]:
    """An option's ratings, as a percentage and a word, on the criteria where the two differ."""
    return [
        (words(name), rating * 100, next(word for top, word in _RATINGS if rating <= top))
        for name, rating in option.items()
        if pair[0][name] != pair[1][name]
    ]


def _answer_pair(scope: _ProfileRequest) -> HttpResponse:
    posted = scope.request.POST
    try:
        fields = {
            "user_action": "chose",
            "options": json.loads(posted["options"]),
            "chosen": int(posted["chosen"]),
            "task_id": f"pair:{UUID(posted['question'])}",
            "title": "Which would you pick?",
            "venture_id": scope.venture_id,
        }
    except (KeyError, ValueError, RecursionError):
        raise Refused("That answer was not complete. Reload the page and pick again.") from None
    evidence.record_evidence(answer=parse(EvidenceIn, fields), by=actor_of(scope.request))
    learned = scope.profile.learned
    if len(learned.evidence[Category.DECISION]) != STARTING_PAIRS:
        return scope.go_to("coordinator-pairs")
    if not learned.beliefs[Key.CRITERIA].held:
        messages.info(scope.request, "Your answers pull different ways. A few more should tell.")
        return scope.go_to("coordinator-pairs")
    messages.success(scope.request, "That is enough to start. Each decision will refine it.")
    return scope.go_to("coordinator")


@login_required
@require_safe
def score_recommendation(request: HttpRequest) -> HttpResponse:
    scope = _ProfileRequest(request)
    form = forms.RecommendationForm(request.GET if "method" in request.GET else None)
    if not form.is_valid():
        return scope.page("score", form=form)
    method = Method(form.cleaned_data["method"] or Method.OVERLAP)
    result = score(form.recommendation(), scope.profile.traits, method)
    inferred = map(key_label, result.inferred_used)
    return scope.page("score", form=form, result=result, parts=_parts(result), inferred=[*inferred])


def _parts(result: Alignment) -> list[tuple[str, float, float]]:
    return [
        (TITLES[Category(name)], won, result.assessed[name])
        for name, won in result.breakdown.items()
        if result.assessed[name]
    ]


@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def review(request: HttpRequest) -> HttpResponse:
    scope = _ProfileRequest(request)
    plan = forms.PlanForm(request.POST if request.method == "POST" else None)
    if not plan.is_valid():
        return scope.page("review", plan=plan)
    rows = [row for row in plan.cleaned_data if row]
    result = review_plan(forms.plan_of(rows), scope.profile.traits)
    # The tasks come back with blank rows under them, to add more. Any row may be emptied.
    again = forms.PlanForm(initial=rows)
    again.management_form.initial["INITIAL_FORMS"] = 0
    inferred = [key_label(key) for key in result.inferred_used]
    minutes = [
        (words(aspect), amount)
        for change in result.suggested_adjustments
        if isinstance(change, Reallocation)
        for aspect, amount in change.suggested_minutes.items()
    ]
    return scope.page("review", plan=again, result=result, inferred=inferred, minutes=minutes)
