import json
from dataclasses import dataclass
from typing import Any
from uuid import UUID, uuid4

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from coordinator import access
from coordinator.learning.criteria import STARTING_PAIRS
from coordinator.profile import evidence, forms, profile_page, reports, suggestions
from coordinator.profile.keys import TITLES
from coordinator.profile.reading import Profile, load_profile
from coordinator.scoring.fit import Alignment, score
from coordinator.scoring.plans import Reallocation, review_plan
from coordinator.scoring.traits import Category, Key, words
from preferences.accounts.access import person
from preferences.base.navigation import id_in_query, next_page
from preferences.errors import Refused
from preferences.keys import key_label, show_value
from preferences.models import Chairman, Venture

_RATINGS = ((0.2, "poor"), (0.4, "weak"), (0.6, "fair"), (0.8, "good"), (1, "excellent"))


@dataclass(frozen=True)
class _Scope:
    request: HttpRequest
    chairman: Chairman
    venture: Venture | None

    @classmethod
    def of(cls, request: HttpRequest) -> "_Scope":
        return cls(request, **access.profile_for(person(request), id_in_query(request, "venture")))

    @property
    def whose(self) -> access.Whose:
        return {"chairman": self.chairman, "venture": self.venture}

    @property
    def query(self) -> str:
        return f"?venture={self.venture.pk}" if self.venture else "?"

    def profile(self) -> Profile:
        return load_profile(**self.whose)

    def go_to(self, route: str) -> HttpResponse:
        return redirect(reverse(route) + self.query.rstrip("?"))

    def page(self, name: str, **context: Any) -> HttpResponse:
        ventures = self.chairman.ventures.filter(archived_at=None)
        shared = {"tab": name, "venture": self.venture, "ventures": ventures, "query": self.query}
        return render(self.request, f"coordinator/profile/{name}.html", shared | context)


@login_required
@require_safe
def profile(request: HttpRequest) -> HttpResponse:
    scope = _Scope.of(request)
    found, notation = scope.profile(), scope.chairman.notation
    names = dict(scope.chairman.ventures.values_list("pk", "name"))
    offered = [
        {
            "it": each,
            "value": reports.suggested(each, notation),
            "current": show_value(each.key, each.current, notation),
            "category": each.key.partition(".")[0],
            "where": names[each.venture_id] if each.venture_id else "",
        }
        for each in suggestions.suggestions_for(**scope.whose)
        if each.is_news
    ]
    return scope.page(
        "profile",
        profile=found,
        sections=profile_page.sections(found, notation),
        suggestions=offered,
        pairs_left=max(STARTING_PAIRS - len(found.learned.evidence[Category.DECISION]), 0),
    )


@login_required
@require_POST
def answer(request: HttpRequest, suggestion_id: str, *, confirm: bool) -> HttpResponse:
    scope = _Scope.of(request)
    found = suggestions.answer_suggestion(
        **scope.whose, suggestion_id=suggestion_id, confirm=confirm
    )
    dismissed = f"Dismissed: {found.label}. That value will not be suggested again."
    messages.success(request, f"Confirmed: {found.label}." if confirm else dismissed)
    return scope.go_to("coordinator")


@login_required
@require_safe
def list_evidence(request: HttpRequest) -> HttpResponse:
    scope = _Scope.of(request)
    category = next((each for each in Category if each == request.GET.get("category")), None)
    pieces = evidence.evidence_of(**scope.whose)
    if category:
        numbers = scope.profile().learned.evidence[category]
        pieces = evidence.evidence_of(scope.chairman).filter(number__in=numbers[-10_000:])
    page = Paginator(pieces, 30).get_page(request.GET.get("page"))
    return scope.page(
        "evidence",
        page=page,
        pieces=[(piece, reports.account(piece.answer, category)) for piece in page],
        category=category,
        category_title=category and TITLES[category],
    )


@login_required
@require_POST
def strike(request: HttpRequest, evidence_id: UUID, *, struck: bool) -> HttpResponse:
    piece = access.evidence_for(person(request), evidence_id)
    lesson = evidence.set_struck(evidence=piece, struck=struck)
    done = "Struck out." if struck else "Restored."
    messages.success(request, reports.lesson(lesson, done, piece.chairman.notation))
    return redirect(next_page(request, "coordinator-evidence"))


@login_required
@require_http_methods(["GET", "HEAD", "POST"])
def pairs(request: HttpRequest) -> HttpResponse:
    scope = _Scope.of(request)
    if request.method == "POST":
        return _answer_pair(scope)
    pair = evidence.pair_to_ask(**scope.whose)
    traded = [n for n in (pair.options or [{}])[0] if pair.options[0][n] != pair.options[1][n]]
    cards = [
        [
            (words(n), option[n] * 100, next(w for top, w in _RATINGS if option[n] <= top))
            for n in traded
        ]
        for option in pair.options
    ]
    return scope.page(
        "pairs",
        cards=cards,
        options=json.dumps(pair.options),
        question=uuid4(),
        number=pair.answered + 1,
        total=STARTING_PAIRS,
    )


def _answer_pair(scope: _Scope) -> HttpResponse:
    posted = scope.request.POST
    try:
        options, chosen = json.loads(posted["options"]), int(posted["chosen"])
        question = UUID(posted["question"])
    except (KeyError, ValueError, RecursionError):
        raise Refused("That answer was not complete. Reload the page and pick again.") from None
    evidence.record_choice(
        **scope.whose,
        task_id=f"pair:{question}",
        title="Which would you pick?",
        options=options,
        chosen=chosen,
    )
    learned = scope.profile().learned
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
    scope = _Scope.of(request)
    form = forms.RecommendationForm(request.GET if "method" in request.GET else None)
    if not form.is_valid():
        return scope.page("score", form=form)
    result = score(form.recommendation(), scope.profile().traits, form.chosen_method())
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
    scope = _Scope.of(request)
    plan = forms.PlanForm(request.POST if request.method == "POST" else None)
    if not plan.is_valid():
        return scope.page("review", plan=plan)
    rows = [row for row in plan.cleaned_data if row]
    result = review_plan(forms.tasks_of(rows), scope.profile().traits)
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
