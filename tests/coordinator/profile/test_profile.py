from dataclasses import asdict

import pytest
from django.core.cache import caches
from django.db import IntegrityError, transaction
from django.db.models.signals import post_init

from coordinator.learning.schemas import EvidenceIn
from coordinator.models import Evidence
from coordinator.profile import reading
from coordinator.profile.evidence import rebuild_profile, record_evidence, set_struck
from coordinator.profile.reading import load_profile
from coordinator.scoring.traits import Category, Key
from preferences import store
from preferences.errors import Conflict
from preferences.models import Actor
from tests.coordinator.examples import MATCHING, approval, choice


def in_store(chairman, venture=None):
    found = store.get_preferences(chairman=chairman, venture=venture)
    return {key: (row.value, row.source, row.scope) for key, row in found.items()}


def everything(chairman, venture=None):
    found = load_profile(chairman=chairman, venture=venture)
    return found.traits, found.learned, found.track_record, in_store(chairman, venture)


def test_a_value_is_inferred_once_its_confidence_passes_the_bar(chairman, teach):
    assert teach(approval(verbosity="verbose"), 5).confidence[Category.STYLE] == 0.6
    assert in_store(chairman) == {}

    (change,) = teach(approval(verbosity="verbose")).changes

    assert (change.key, change.before, change.after) == (Key.VERBOSITY, "balanced", "verbose")
    assert in_store(chairman) == {Key.VERBOSITY: ("verbose", "inferred", "global")}


def test_a_learned_threshold_is_short_and_passes_what_was_approved(chairman, teach):
    teach(approval(auto_fix_confidence=0.7497861, expected_quality=69.89613), 6)

    traits = load_profile(chairman=chairman).traits

    assert (traits[Key.AUTO_FIX], traits[Key.QUALITY_BAR]) == (0.749, 69.8)


def test_evidence_never_overrides_a_directive(chairman, venture, teach, direct):
    direct(Key.VERBOSITY, "concise")
    teach(approval(verbosity="verbose"), 8, venture=venture)
    assert in_store(chairman, venture)[Key.VERBOSITY][:2] == ("concise", "chairman_directive")


@pytest.mark.parametrize("undo", ["delete", "revert"])
def test_what_was_learned_returns_when_the_directive_goes(chairman, teach, direct, undo):
    direct(Key.VERBOSITY, "concise")
    teach(approval(verbosity="verbose"), 8)

    if undo == "delete":
        store.delete_preference(chairman=chairman, key=Key.VERBOSITY.value).unwrap()
    else:
        store.revert_change(change=chairman.changes.get(), by=Actor(chairman.user)).unwrap()

    assert in_store(chairman) == {Key.VERBOSITY: ("verbose", "inferred", "global")}
    assert store.current_version(chairman) == chairman.changes.count() == 3


def test_giving_a_venture_its_own_criteria_takes_its_choices_out_of_the_others(
    chairman, venture, teach, direct
):
    options = [{"taste": 1, "crust": 0}, {"taste": 0, "crust": 1}]
    teach({"user_action": "chose", "options": options, "chosen": 0}, 7, venture=venture)
    assert "taste" in reading.criteria(chairman=chairman)

    direct(Key.CRITERIA, {"taste": 1, "crust": 1}, venture=venture)

    assert "taste" not in reading.criteria(chairman=chairman)
    assert rebuild_profile(by=Actor(chairman.user)).changes == ()


def test_a_slight_lead_on_one_criterion_does_not_outweigh_a_wide_lead_on_another(chairman, teach):
    options = [
        {"growth": 0.9, "safety": 0.2, "wellbeing": 0.5},
        {"growth": 0.2, "safety": 0.9, "wellbeing": 0.6},
    ]
    teach({"user_action": "chose", "options": options, "chosen": 1}, 9)
    weights = load_profile(chairman=chairman).traits[Key.CRITERIA]
    assert weights["safety"] > weights["wellbeing"] > weights["growth"]


def test_recording_reads_no_more_rows_as_the_history_grows(teach):
    def rows_read():
        made = []

        def note(instance, **_):
            made.append(instance)

        post_init.connect(note, sender=Evidence)
        teach(approval(verbosity="verbose"))
        post_init.disconnect(note, sender=Evidence)
        return len(made)

    teach(approval(verbosity="verbose"), 3)
    early = rows_read()
    teach(approval(verbosity="verbose"), 10)

    assert rows_read() == early


@pytest.mark.parametrize("later", [0, 1, 3])
def test_evidence_that_was_rolled_back_teaches_nothing(chairman, teach, later):
    teach({"user_action": "rejected", "pattern": "kept"})
    with transaction.atomic():
        teach({"user_action": "rejected", "pattern": "undone"}, 2)
        transaction.set_rollback(True)
    for number in range(2, 2 + later):  # As another process would.
        content = {"user_action": "rejected", "pattern": "kept"}
        chairman.evidence.create(number=number, task_id=number, kind="rejection", content=content)

    (pattern,) = load_profile(chairman=chairman).learned.rejected

    assert (pattern.pattern, pattern.count) == ("kept", 1 + later)


def test_a_rating_called_confidence_does_not_become_a_criterion(chairman, teach):
    options = [{"growth": 1, "safety": 0, "confidence": 1}, {"growth": 0, "safety": 1}]
    teach({"user_action": "chose", "options": options, "chosen": 0}, 7)

    assert "confidence" not in in_store(chairman)[Key.CRITERIA][0]


def test_a_venture_can_depart_from_the_usual(chairman, venture, teach):
    teach(approval(verbosity="verbose"), 6, venture=venture)
    teach(approval(verbosity="concise"), 14)
    assert load_profile(chairman=chairman).traits[Key.VERBOSITY] == "concise"
    assert in_store(chairman, venture)[Key.VERBOSITY] == ("verbose", "inferred", "venture")


def test_a_ventures_own_criteria_stay_out_of_the_others(chairman, venture, teach, direct):
    direct(Key.CRITERIA, {"taste": 1, "crust": 1}, venture=venture)
    options = [{"taste": 1, "crust": 0}, {"taste": 0, "crust": 1}]
    teach({"user_action": "chose", "options": options, "chosen": 0}, 7, venture=venture)
    assert "taste" not in reading.criteria(chairman=chairman)
    assert (
        load_profile(chairman=chairman, venture=venture).learned.ranges(Key.CRITERIA)["taste"].share
        > 0.7
    )


def test_rebuilding_gives_the_same_profile(chairman, venture, teach):
    teach(approval(**MATCHING), 7, venture=venture)
    teach(approval(verbosity="verbose") | {"modifications": ["improved_security"]}, 9)
    teach(choice("safety", "growth"), 7)
    teach({"user_action": "rejected", "pattern": "god object", "reason": "Too big"})
    before = everything(chairman), everything(chairman, venture)
    for row in chairman.preferences.all():
        store.delete_preference(chairman=chairman, key=row.preference_key, venture=row.venture)
    assert in_store(chairman, venture) == {}
    caches["local"].clear()

    rebuild_profile(by=Actor(chairman.user))

    assert (everything(chairman), everything(chairman, venture)) == before


@pytest.mark.slow
@pytest.mark.parametrize(
    "body",
    [
        approval(**MATCHING, pattern="small steps"),
        choice("safety", "growth"),
        {"user_action": "rejected", "pattern": "god object", "reason": "Too big"},
    ],
)
@pytest.mark.parametrize("earlier", [0, 5, 8])
def test_striking_out_a_piece_undoes_it(chairman, teach, body, earlier):
    for _ in range(earlier):
        teach(body)
    before = everything(chairman)
    piece = teach(body).evidence
    after = everything(chairman)
    assert after != before

    set_struck(evidence_id=piece.pk, struck=True, by=Actor(chairman.user))
    assert everything(chairman) == before
    set_struck(evidence_id=piece.pk, struck=False, by=Actor(chairman.user))
    assert everything(chairman) == after


def test_evidence_cannot_be_rewritten_or_deleted(chairman, teach):
    piece = teach(approval(verbosity="verbose")).evidence

    with pytest.raises(Conflict, match="never changes"):
        piece.save()
    for write in (lambda: chairman.evidence.update(content={}), chairman.evidence.all().delete):
        with pytest.raises(IntegrityError, match="never changes"), transaction.atomic():
            write()


def test_the_same_task_counts_once(chairman, owner):
    bodies = [choice("safety", "growth") | {"task_id": "t", "chosen": n} for n in (0, 1)]
    updates = [record_evidence(answer=EvidenceIn(**body), by=owner) for body in bodies]
    assert [update.recorded for update in updates] == [True, False]
    assert chairman.evidence.get().answer.choice.chosen == 0


def test_the_track_record_is_of_predictions_made_before_the_answer(chairman, teach):
    teach(choice("safety", "growth"), 2)
    teach(choice("growth", "safety"))
    assert [piece.credit for piece in chairman.evidence.all()] == [0.5, 1, 0]
    teach(approval(**MATCHING))
    record = load_profile(chairman=chairman).track_record
    assert (record.predictions, record.right, record.mean_approved_alignment) == (4, 2.5, 83)


def test_a_cached_profile_costs_one_query_and_shows_a_change_at_once(
    transactional_db, chairman, direct, teach, django_assert_num_queries
):
    load_profile(chairman=chairman)
    with django_assert_num_queries(1):
        load_profile(chairman=chairman)

    direct(Key.DETAIL, "brief")
    assert load_profile(chairman=chairman).traits[Key.DETAIL] == "brief"
    teach({"user_action": "rejected", "pattern": "god object"})
    assert load_profile(chairman=chairman).traits.rejection_of("God_Object")


def test_the_manner_is_the_communication_preferences_and_nothing_else(
    chairman, venture, teach, direct
):
    direct(Key.DEPTH, "high", venture=venture)
    teach(approval(**MATCHING | {"detail_level": "brief"}), 6)
    assert asdict(reading.manner(chairman=chairman, venture=venture)) == {
        "detail_level": "brief",
        "technical_depth": "high",
        "explanation_preference": "always",
    }


def test_choices_move_the_fit_but_not_the_order_of_the_criteria(chairman, teach):
    names = reading.criteria(chairman=chairman)
    safe = choice("safety", "growth")["options"][1]
    assert reading.option_fit(chairman=chairman, impact=safe).alignment_score == 50

    teach(choice("safety", "growth"), 6)

    fit = reading.option_fit(chairman=chairman, impact=safe)
    assert fit.alignment_score > 55
    assert fit.inferred_used == ("decision.criteria",)
    assert reading.criteria(chairman=chairman) == names


@pytest.mark.parametrize(
    ("key", "value", "words"),
    [
        (Key.VERBOSITY, "chatty", "concise, balanced, verbose"),
        (Key.PRIORITIES, {"tests": 1.2, "security": -0.2}, "0 or more"),
        (Key.PRIORITIES, {"tests": 0.94}, "sum to 1"),
        (Key.PRIORITIES, {"tests": 0.5, "confidence": 0.5}, "code_quality"),
        (Key.CRITERIA, {"growth": 0.5, "confidence": 0.5}, "never a weight"),
        (Key.AUTO_FIX, 90, "between 0 and 1"),
        (Key.PARALLEL, "yes", "boolean"),
        (Key.CONFIRMATIONS, ["lunch"], "breaking_changes"),
    ],
)
def test_a_bad_value_names_the_key_and_what_is_allowed(chairman, key, value, words):
    error = store.set_preference(chairman=chairman, key=key.value, value=value).error
    assert key in error
    assert words in error
