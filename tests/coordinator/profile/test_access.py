"""Each write authorises its actor itself, whatever its caller has checked."""

import pytest

from coordinator.learning.schemas import EvidenceIn
from coordinator.profile.evidence import rebuild_profile, record_evidence, set_struck
from coordinator.profile.suggestions import answer_suggestion, suggestions_for
from preferences.errors import Forbidden, Missing
from preferences.models import Actor, ApiToken
from tests.coordinator.examples import approval

WRITES = ("record", "strike", "rebuild", "dismiss")


@pytest.fixture
def writes(chairman, venture, teach):
    piece = teach(approval(verbosity="verbose"), 6).evidence
    (suggestion,) = suggestions_for(chairman)
    answer = EvidenceIn(**approval(), task_id="t", venture_id=venture.pk)
    return {
        "record": lambda by: record_evidence(answer=answer, by=by),
        "strike": lambda by: set_struck(evidence_id=piece.pk, struck=True, by=by),
        "rebuild": lambda by: rebuild_profile(venture_id=venture.pk, by=by),
        "dismiss": lambda by: answer_suggestion(
            suggestion_id=suggestion.id, confirm=False, venture_id=venture.pk, by=by
        ),
    }


@pytest.mark.parametrize("name", WRITES)
def test_a_write_is_the_chairmans_alone(writes, name, owner, stranger, teammate, auditor):
    for user in (teammate, auditor):
        with pytest.raises(Forbidden):
            writes[name](Actor(user))
    with pytest.raises(Missing):
        writes[name](Actor(stranger.user))
    assert writes[name](owner)


@pytest.mark.parametrize("name", WRITES)
def test_a_narrow_token_is_refused(writes, name, chairman):
    for scope in ["read"] if name == "record" else ["read", "coordinator"]:
        with pytest.raises(Forbidden, match=scope):
            writes[name](Actor(chairman.user, ApiToken(scope=scope)))
