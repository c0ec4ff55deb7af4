"""Creating and editing a proposal. What a person enters is labelled as stated by them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any
from uuid import UUID

from django.db import transaction

from board.access import get_or_missing, locked_session
from board.models import Session
from board.models.proposals import LETTERS, Option, Proposal, ProposalStatus
from board.models.traced import FORM, Label, Traced, store
from board.proposals import access, fit, replacing
from preferences import checks, gate
from preferences.accounts.access import venture_for
from preferences.base.text import bounded_text, clean_line, required_line
from preferences.errors import Conflict, Refused
from preferences.models import Actor, TokenScope, User, Venture

LONGEST_QUESTION = 200
LONGEST_TEST = 300
LONGEST_TITLE = 120
LONGEST_SUMMARY = 2000
LONGEST_RISK = 500
MOST_RISKS = 10
MOST_RATINGS = 50
#: Among the names of what is confirmed, this one stands for an option's ratings.
RATINGS = "impact"


@dataclass(frozen=True)
class OptionText:
    """A figure or rating is a plain value, or a `Traced` where code has already labelled it."""

    title: str
    summary: str = ""
    risks: Sequence[str] = ()
    figures: Mapping[str, object] = field(default_factory=dict)
    impact: Mapping[str, object] = field(default_factory=dict)
    not_applicable: Collection[str] = ()
    engineering: Mapping[str, Any] = field(default_factory=dict)
    #: In an edit, the option that this rewrites.
    id: UUID | None = None
    #: Beside a schedule, a `Traced` cost or revenue only gives its label to the lines' sum.
    schedule: gate.Schedule = ()
    no_money: bool = False


@dataclass(frozen=True)
class ProposalText:
    question: str
    options: Sequence[OptionText]
    success_test: str = ""
    success_by: date | None = None


@transaction.atomic
def create_proposal(
    *,
    venture: Venture,
    text: ProposalText,
    by: Actor,
    session: Session | None = None,
    drafted_by: str = "",
) -> Proposal:
    venture = venture_for(by.writer(TokenScope.AGENT), venture.pk)
    if session and (session.owner_id, session.venture_id) != (by.user.pk, venture.pk):
        raise Refused("That session is about another venture.")
    if session:
        locked_session(by.user, session.pk, by.agent)
    if venture.archived_at:
        raise Conflict(f"{venture} is archived. Restore it before proposing anything.")
    proposal = Proposal(
        venture=venture, author=by.user, agent=by.agent, session=session, drafted_by=drafted_by
    )
    _write(proposal, text, by)
    if session and drafted_by:
        replacing.replace_earlier(proposal)
    return proposal


@transaction.atomic
def edit_proposal(
    *, proposal_id: UUID, text: ProposalText, by: Actor, revision: int | None = None
) -> Proposal:
    """Replace the whole text. With `revision`, refuse if it was edited since that was read."""
    proposal = _open_to_edit(proposal_id, by, TokenScope.AGENT)
    _require_revision(proposal, revision)
    proposal.revision += 1
    return _write(proposal, text, by)


@transaction.atomic
def add_option(*, proposal_id: UUID, text: OptionText, by: Actor) -> Proposal:
    proposal = _open_to_edit(proposal_id, by)
    option = Option(proposal=proposal, number=proposal.options.count())
    if option.number == len(LETTERS):
        raise Conflict(f"A proposal has at most {len(LETTERS)} options.")
    _fill(option, text, by)
    checks.check_option(option.gate_input, standing_of(proposal).inputs)
    option.save()
    return _revised(proposal)


@transaction.atomic
def set_figures(
    *, proposal_id: UUID, option_id: UUID, figures: Mapping[str, object], by: Actor
) -> Proposal:
    """Change some of one option's figures. None takes a figure away."""
    proposal = _open_to_edit(proposal_id, by)
    with_figures(option_of(proposal, option_id), figures, by).save()
    return _revised(proposal)


def with_figures(option: Option, figures: Mapping[str, object], by: Actor) -> Option:
    """The option as `set_figures` would store it."""
    _require_no_sums(figures if option.stored_schedule else {})
    option.stored_figures = _figures({**option.figures, **figures}, option, by)
    checks.check_option(option.gate_input, standing_of(option.proposal).inputs)
    return option


@transaction.atomic
def reschedule(
    *,
    proposal_id: UUID,
    option_id: UUID,
    schedule: gate.Schedule,
    by: Actor,
    revision: int | None = None,
) -> Proposal:
    """Give one option other lines, in place of its schedule or of its plain amounts."""
    proposal = _open_to_edit(proposal_id, by)
    _require_revision(proposal, revision)
    option = option_of(proposal, option_id)
    rest = {name: value for name, value in option.figures.items() if name not in gate.SUMMED}
    _set_money(option, rest, schedule, by)
    checks.check_option(option.gate_input, standing_of(proposal).inputs)
    option.save()
    return _revised(proposal)


@transaction.atomic
def confirm_values(
    *, proposal_id: UUID, option_id: UUID, names: Collection[str], by: Actor
) -> Proposal:
    """Accept the model's guesses. They stay labelled as assumed, with who confirmed them."""
    proposal = _open_to_edit(proposal_id, by)
    mark_confirmed(option_of(proposal, option_id), names, by.user)
    return _revised(proposal)


@transaction.atomic
def delete_proposal(*, proposal_id: UUID, by: Actor) -> None:
    proposal = _open_to_edit(proposal_id, by)
    replacing.restore_earlier(proposal)
    proposal.delete()


@transaction.atomic
def remove_excerpt(*, proposal_id: UUID, excerpt: str, by: Actor) -> Proposal:
    """Take these words from beside every figure. Such a figure then counts as entered by hand."""
    proposal = _open_to_edit(proposal_id, by)
    for option in proposal.options.all():
        entered = {
            name: Traced(traced.value, Label.STATED, FORM, author=by.user.username)
            for name, traced in option.figures.items()
            if traced.excerpt and traced.excerpt == excerpt
        }
        option.stored_figures = store(option.figures | entered)
        option.save()
    return _revised(proposal)


def mark_confirmed(option: Option, names: Collection[str], by: User) -> None:
    if unknown := sorted(set(names) - {RATINGS, *option.figures}):
        raise Refused(f"“{option}” has no figure named “{clean_line(unknown[0])}” to confirm.")

    def marked(values: Mapping[str, Traced], wanted: Collection[str]) -> dict[str, Any]:
        confirmed = {
            name: replace(traced, confirmed_by=by.username)
            for name, traced in values.items()
            if name in wanted and traced.unconfirmed
        }
        return store({**values, **confirmed})

    option.stored_figures = marked(option.figures, names)
    option.stored_impact = marked(option.impact, option.impact if RATINGS in names else ())
    option.save()


def option_of(proposal: Proposal, option_id: UUID) -> Option:
    return get_or_missing(proposal.options.all(), option_id, "The proposal has no such option.")


def standing_of(proposal: Proposal) -> checks.Standing:
    return checks.standing(chairman=proposal.venture.chairman, venture=proposal.venture)


def _open_to_edit(proposal_id: UUID, by: Actor, *other_scopes: TokenScope) -> Proposal:
    proposal = access.locked_proposal(by.writer(*other_scopes), proposal_id, by.agent)
    access.require_author(by.user, proposal)
    if proposal.status == ProposalStatus.DECIDED:
        raise Conflict("The proposal is decided, and no longer changes.")
    replacing.require_not_replaced(proposal)
    if not proposal.editable:
        raise Conflict("The proposal is submitted, and so frozen. Withdraw it to change it.")
    return proposal


def _require_revision(proposal: Proposal, revision: int | None) -> None:
    if revision not in (None, proposal.revision):
        raise Conflict("The proposal was changed elsewhere since you opened it.")


def _revised(proposal: Proposal) -> Proposal:
    proposal.revision += 1
    proposal.save()
    return proposal


def _write(proposal: Proposal, text: ProposalText, by: Actor) -> Proposal:
    if not 1 <= len(text.options) <= len(LETTERS):
        raise Refused(f"A proposal has 1 to {len(LETTERS)} options, not {len(text.options)}.")
    proposal.question = required_line(text.question, what="The question", most=LONGEST_QUESTION)
    proposal.success_test = bounded_text(
        clean_line(text.success_test), what="The test of success", most=LONGEST_TEST
    )
    day = text.success_by
    if day and day != proposal.success_by and day < proposal.venture.chairman.today():
        raise Refused(f"The date of the test of success (success_by), {day}, is in the past.")
    proposal.success_by = day
    proposal.save()

    standing = standing_of(proposal)
    earlier = proposal.options.in_bulk()
    criteria = fit.criteria_for(proposal.venture)
    for number, written in enumerate(text.options):
        if written.id and written.id not in earlier:
            raise Refused(f"Option {LETTERS[number]} has an id that is not this proposal's.")
        option = earlier.pop(written.id) if written.id else Option(proposal=proposal)
        option.number = number
        try:
            fit.check_spelling(written.impact.keys(), criteria, known=option.impact.keys())
            _fill(option, written, by)
            checks.check_option(option.gate_input, standing.inputs)
        except Refused as error:
            raise Refused(f"Option {option.letter}: {error}") from error
        option.save()
    proposal.options.filter(pk__in=earlier).delete()
    return proposal


def _fill(option: Option, text: OptionText, by: Actor) -> None:
    risks = [line for risk in text.risks if (line := clean_line(risk))]
    if len(risks) > MOST_RISKS:
        raise Refused(f"An option can list at most {MOST_RISKS} risks.")
    option.title = required_line(text.title, what="Its title", most=LONGEST_TITLE)
    option.summary = bounded_text(text.summary, what="Its summary", most=LONGEST_SUMMARY)
    option.risks = [bounded_text(risk, what="A risk", most=LONGEST_RISK) for risk in risks]
    _set_money(option, text.figures, text.schedule, by)
    option.no_money = text.no_money
    option.stored_impact = _labelled(text.impact, _ratings(text.impact), option.impact, by)
    option.not_applicable = sorted(set(text.not_applicable))
    option.engineering = fit.checked_engineering(text.engineering)


def _set_money(
    option: Option, figures: Mapping[str, object], schedule: gate.Schedule, by: Actor
) -> None:
    lines = gate.clean_schedule(schedule, option.proposal.venture.chairman.today())
    given = dict(figures)
    if lines:
        _require_no_sums(figures)
        for name, total in gate.sums(lines).items():
            label = figures.get(name)
            given[name] = replace(label, value=total) if isinstance(label, Traced) else total
    option.stored_figures = _figures(given, option, by)
    option.stored_schedule = [line.stored() for line in lines]


def _require_no_sums(figures: Mapping[str, object]) -> None:
    for name in gate.SUMMED:
        if not isinstance(figures.get(name), Traced | None):
            raise gate.FigureError(name, "comes from the schedule, so it cannot be given as well")


def _figures(given: Mapping[str, object], option: Option, by: Actor) -> dict[str, Any]:
    return _labelled(given, gate.clean_figures(_bare(given)), option.figures, by)


def _ratings(given: Mapping[str, object]) -> dict[str, gate.Value]:
    if len(given) > MOST_RATINGS:
        raise Refused(f"An option can have at most {MOST_RATINGS} ratings.")
    ratings: dict[str, gate.Value] = {}
    for name, value in _bare(given).items():
        if name != required_line(name, what="A criterion's name", most=100):
            raise Refused(f"“{clean_line(name)}” is not the name of a criterion.")
        if value is not None:
            number = gate.to_decimal(value)
            if number is None or not 0 <= number <= 1:
                raise Refused(f"The rating on {name} must be a number from 0 to 1.")
            ratings[name] = number
    return ratings


def _bare(given: Mapping[str, object]) -> dict[str, object]:
    return {
        name: value.value if isinstance(value, Traced) else value for name, value in given.items()
    }


def _labelled(
    given: Mapping[str, object],
    clean: Mapping[str, gate.Value],
    before: Mapping[str, Traced],
    by: Actor,
) -> dict[str, Any]:
    """A value that is sent back unchanged keeps its label, so saving a form confirms no guess."""
    traced = {}
    for name, value in clean.items():
        if isinstance(labelled := given[name], Traced):
            traced[name] = replace(labelled, value=value)
        elif name in before and (type(old := before[name].value), old) == (type(value), value):
            traced[name] = before[name]
        else:
            traced[name] = Traced(value, Label.STATED, FORM, author=by.name)
    return store(traced)
