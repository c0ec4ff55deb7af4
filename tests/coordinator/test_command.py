import io
import json

import pytest
from django.core.management import CommandError, call_command

from coordinator.profile.reading import load_profile
from coordinator.scoring.traits import Key
from tests.coordinator.examples import MATCHING, PLAN, approval
from tests.support.server import boardroom, shared_database


@pytest.fixture
def run(chairman, tmp_path):
    def command(*arguments, given=None, encoding="utf-8"):
        if given is not None:
            (tmp_path / "in.json").write_text(json.dumps(given), encoding=encoding)
            arguments = (*arguments, str(tmp_path / "in.json"))
        call_command("coordinator", *arguments, stdout=(out := io.StringIO()))
        return out.getvalue()

    return command


@pytest.mark.parametrize("given", [MATCHING, [MATCHING], {"recommendations": [MATCHING]}])
def test_score_takes_one_recommendation_a_list_or_the_apis_body(run, example_profile, given):
    assert "95.5 of 100. Excellent" in run("score", given=given, encoding="utf-16")
    reply = json.loads(run("score", "--json", "--method", "classic", given=given))
    assert reply["recommendation_alignments"][0]["alignment_score"] == 79.45


def test_the_other_questions(run, example_profile):
    assert json.loads(run("get", "--category", "coding_style"))["verbosity"] == "concise"
    assert "Verbosity: concise (set by you)" in run("summary")
    assert "tests 24, documentation 15" in run("review", given=PLAN)
    assert "Plan: 47.5 of 100" in run("advise", given={"plan": PLAN})
    assert run("monitor", given={"time_spent": {"docs": 9}}).startswith("medium: 75%")
    assert "too little" in run("fit", given=[{"impact": {"growth": 1}}]).lower()


def test_evidence_is_recorded_struck_out_and_confirmed(run, teach):
    teach(approval(verbosity="verbose"), 5)
    body = {"task_id": "t", **approval(verbosity="verbose")}
    assert "Verbosity is now verbose (inferred)" in run("record", given=body)
    assert json.loads(run("record", "--json", given=body))["recorded"] is False
    piece = run("evidence").split()[1]
    assert "Verbosity is now balanced (default)" in run("strike", piece)
    run("restore", piece)
    assert run("rebuild") == "Rebuilt.\n"
    run("confirm", run("suggestions").split()[0])
    assert "Verbosity: verbose (set by you)" in run("summary")


def test_a_mistake_is_one_sentence(run):
    with pytest.raises(CommandError, match="cannot be read: No such file"):
        run("score", "missing.json")
    with pytest.raises(CommandError, match="user_action: Field required"):
        run("record", given={"task_id": "t"})


def test_evidence_from_another_process_shows_through_the_cache(transactional_db, chairman):
    assert not load_profile(chairman=chairman).traits.rejected
    body = json.dumps({"task_id": "t", "user_action": "rejected", "pattern": "mocks"})

    done = boardroom("coordinator", "record", env=shared_database(), input=body)

    assert done.returncode == 0, done.stderr
    assert load_profile(chairman=chairman).traits.rejection_of("mocks")
    assert load_profile(chairman=chairman).source(Key.VERBOSITY) == "default"
