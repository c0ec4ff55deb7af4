import jsonschema_rs
import pytest

from coordinator.scoring.traits import Key
from tests.coordinator.examples import MATCHING, PLAN, PRIORITIES, approval, choice


@pytest.fixture
def agent(api, chairman):
    return api(chairman.user, "coordinator")


def test_an_agents_whole_loop(agent, example_profile):
    profile = agent.get("/coordinator/profile").json()
    assert profile["quality_priorities"] == PRIORITIES | {"confidence": 0.5}
    assert profile["coding_style"]["verbosity"] == "concise"
    assert profile["decision_criteria"]["wellbeing"] == 0.2

    for method, expected in (("overlap", 95.5), ("classic", 79.45)):
        body = {"recommendations": [MATCHING | {"id": "a"}], "method": method}
        (result,) = agent.post("/coordinator/score", body).json()["recommendation_alignments"]
        assert (result["recommendation_id"], result["alignment_score"]) == ("a", expected)

    review = agent.post("/coordinator/review", {"plan": PLAN}).json()
    assert list(review["suggested_adjustments"][0]["suggested_minutes"].values()) == [
        24,
        15,
        12,
        6,
        3,
    ]
    warnings = agent.post("/coordinator/monitor", {"time_spent": {"docs": 5}}).json()
    assert warnings["execution_warnings"][0]["type"] == "priority_deviation"

    body = {"task_id": "t", "user_action": "rejected", "pattern": "mocks", "reason": "Brittle"}
    assert [agent.post("/coordinator/evidence", body).status_code for _ in "ab"] == [201, 200]
    body = {"recommendations": [MATCHING | {"pattern": "Mocks"}], "plan": PLAN}
    advice = agent.post("/coordinator/advise", body).json()
    assert "rejected before: Brittle" in advice["recommendation_alignments"][0]["alignment_note"]
    assert advice["plan_review"]["overall_alignment"] == review["alignment_score"] == 47.5
    assert advice["execution_warnings"] == []


def test_a_venture_can_be_named_in_the_body_or_the_query(agent, venture, direct):
    direct(Key.CRITERIA, {"taste": 3, "crust": 1}, venture=venture)
    body = {"options": [{"impact": {"taste": 1, "crust": 0}}]}
    for reply in (
        agent.post("/coordinator/fit", body | {"venture_id": str(venture.pk)}),
        agent.post(f"/coordinator/fit?venture_id={venture.pk}", body),
    ):
        assert reply.json()["option_alignments"][0]["alignment_score"] == 75


def test_answering_a_pair_moves_the_prediction(agent):
    options = agent.get("/coordinator/pair").json()["options"]
    body = {"task_id": 1, "user_action": "chose", "options": options, "chosen": 1}
    assert agent.post("/coordinator/evidence", body).json()["evidence"]["kind"] == "choice"
    assert agent.post("/coordinator/predict", {"options": options}).json()["probabilities"][1] > 0.6


@pytest.mark.parametrize(
    ("route", "body", "words"),
    [
        (
            "score",
            {"recommendations": [{"verbosity": "x"}]},
            "0.verbosity: Input should be 'concise', 'balanced' or 'verbose'",
        ),
        (
            "score",
            {"recommendations": [{"quality_focus": {"tests": -1}}]},
            "quality_focus.tests: Input should be greater than or equal to 0",
        ),
        (
            "score",
            {"recommendations": [{"quality_focus": {"fun": 1}}]},
            "fun.[key]: Input should be 'tests', 'doc",
        ),
        (
            "score",
            {"recommendations": [{"parallel_safe": 1}]},
            "safe: Input should be a valid boolean",
        ),
        (
            "score",
            {"recommendations": [{"expected_quality": True}]},
            "expected_quality: Input should be a valid number",
        ),
        (
            "score",
            {"recommendations": [{"expected_quality": 10**400}]},
            "expected_quality: Input should be a valid number",
        ),
        ("score", {"recommendations": [{"expected_quality": 101}]}, "less than or equal to 100"),
        (
            "score",
            {"recommendations": [{"auto_fix_confidence": float("nan")}]},
            "auto_fix_confidence: Input should be less than or equal to 1.",
        ),
        ("score", {"recommendations": {}}, "recommendations: Input should be a valid list"),
        (
            "score",
            {"recommendations": [], "method": "x"},
            "method: Input should be 'overlap' or 'classic'",
        ),
        ("review", {"plan": {}}, "plan: Give execution_priorities, figures"),
        ("review", {"plan": {"execution_priorities": [{"task": "a", "minutes": -1}]}}, "minutes"),
        (
            "monitor",
            {"time_spent": {"tests": "long"}},
            "time_spent.tests: Input should be a valid number",
        ),
        ("monitor", {"time_spent": {"tests": float("inf")}}, "tests: Input should be at most"),
        ("monitor", {"time_spent": {"\ud800": 1}}, "time_spent."),
        ("monitor", {"time_spnt": {}}, "time_spnt: Extra inputs"),
        ("fit", {"options": [{"impact": {" ": 1}}]}, "should not be blank"),
        ("predict", {"options": [{"growth": 1}]}, "options: Input should hold 2 to 50"),
        ("advise", {}, "at least one of"),
        ("evidence", {"task_id": "t", **approval(), "reson": "x"}, "reson: Extra inputs"),
        ("evidence", {"task_id": True, **approval()}, "task_id: Input should be a whole number"),
        ("evidence", {"task_id": "t", "user_action": "chose"}, "A choice needs options"),
        ("evidence", {"task_id": "t", "user_action": "approved"}, "needs recommendation"),
        (
            "evidence",
            {"task_id": "t", **approval(), "modifications": ["added_comments", "removed_comments"]},
            "added_comments or removed_comments, but not both",
        ),
        (
            "evidence",
            {"task_id": "t", "user_action": "x"},
            "user_action: Input should be 'approved', 'rejected' or 'chose'",
        ),
        ("evidence", {"task_id": " \x00", **approval()}, "task_id"),
        ("evidence", {"task_id": "t", **approval(), "modifications": ["x"]}, "added_more_tests"),
        ("evidence", {"task_id": "t", **approval(), "corrected": {"verbose": 1}}, "verbosity"),
        ("evidence", {"task_id": "t", **choice("growth", "speed"), "chosen": 2}, "from 0 to 1"),
    ],
)
def test_bad_input_names_the_field_and_what_is_allowed(agent, chairman, route, body, words):
    reply = agent.post(f"/coordinator/{route}", body)
    assert reply.status_code == 422
    assert words in reply.json()["error"]
    assert not chairman.evidence.exists()


def test_nulls_and_the_fields_of_another_action_are_passed_over(agent):
    body = approval(verbosity=None, documentation_level="minimal", **{"\ud800": 1})
    body |= {"task_id": "t", "title": None, "options": [], "chosen": -1, "reason": "Fine"}

    stored = agent.post("/coordinator/evidence", body).json()["evidence"]

    assert stored["content"] == approval(doc_level="minimal")


def test_odd_characters_are_stored_on_either_database(agent):
    body = {
        "task_id": "a\x00\ud800",
        "user_action": "rejected",
        "pattern": "b\x00",
        "reason": "\ud800",
    }
    assert agent.post("/coordinator/evidence", body).status_code == 201
    assert agent.get("/coordinator/profile").json()["rejected_patterns"][0]["pattern"] == "b"


def test_only_a_full_token_strikes_out_and_answers_suggestions(api, agent, chairman, teach):
    piece = teach(approval(verbosity="verbose"), 6).evidence
    owner, reader = api(chairman.user), api(chairman.user, "read")
    (suggestion,) = owner.get("/coordinator/suggestions").json()["items"]
    paths = [
        f"/coordinator/suggestions/{suggestion['id']}/confirm",
        f"/coordinator/evidence/{piece.pk}/strike",
        f"/coordinator/evidence/{piece.pk}/restore",
        "/coordinator/rebuild",
    ]
    for path in paths:
        assert [c.post(path).status_code for c in (agent, reader, owner)] == [403, 403, 200]
    assert reader.post("/coordinator/score", {"recommendations": []}).status_code == 200
    assert reader.post("/coordinator/evidence", {"task_id": "t", **approval()}).status_code == 403


def test_others_see_nothing(api, stranger, teammate, auditor, venture, teach):
    piece = teach(approval(verbosity="verbose")).evidence
    other = api(getattr(stranger, "user", stranger))
    assert other.get("/coordinator/evidence").json() == {"items": [], "count": 0}
    assert other.post(f"/coordinator/evidence/{piece.pk}/strike").status_code == 404
    assert other.get(f"/coordinator/profile?venture_id={venture.pk}").status_code == 404
    for user in (teammate, auditor):
        assert api(user).get(f"/coordinator/profile?venture_id={venture.pk}").status_code == 403


@pytest.mark.slow
@pytest.mark.parametrize(
    ("shape", "body", "valid"),
    [
        ("ScoreIn", {"recommendations": [MATCHING | {"id": 1}], "method": "classic"}, True),
        ("ScoreIn", {"recommendations": [{"verbosity": "chatty"}]}, False),
        ("ScoreIn", {"recommendations": [{"needs_explanation": "always"}]}, False),
        ("ScoreIn", {"recommendations": [{"auto_fix_confidence": 90}]}, False),
        ("ReviewIn", {"plan": PLAN}, True),
        ("ReviewIn", {"plan": {"execution_priorities": [{"minutes": 5}]}}, False),
        ("EvidenceIn", {"task_id": "t", **choice("growth", "speed")}, True),
        ("EvidenceIn", {"task_id": "t", **approval(), "modifications": ["x"]}, False),
    ],
)
def test_the_openapi_document_says_what_a_route_accepts(agent, shape, body, valid):
    route = {"ScoreIn": "score", "ReviewIn": "review", "EvidenceIn": "evidence"}[shape]
    components = agent.get("/openapi.json").json()["components"]
    schema = components["schemas"][shape] | {"components": components}

    assert jsonschema_rs.is_valid(schema, body) == valid
    assert (agent.post(f"/coordinator/{route}", body).status_code != 422) == valid


def test_the_profiles_priorities_can_be_sent_back_as_a_focus(agent, example_profile):
    priorities = agent.get("/coordinator/profile").json()["quality_priorities"]
    reply = agent.post("/coordinator/score", {"recommendations": [{"quality_focus": priorities}]})
    assert reply.json()["recommendation_alignments"][0]["alignment_score"] == 100


def test_a_misspelt_field_is_named_and_not_taken_for_a_clean_bill(agent):
    plan = {"execution_priorities": [{"task": "a", "breaking": True}]}
    execution = {"time_spnt": {}, "code_style_analysis": {"verbosty": "x", "doc_level": "minimal"}}

    advice = agent.post("/coordinator/advise", {"plan": plan, "execution": execution}).json()

    assert advice["plan_review"]["ignored_fields"] == ["plan.execution_priorities[0].breaking"]
    assert advice["ignored_fields"] == ["execution.time_spnt", "code_style_analysis.verbosty"]
