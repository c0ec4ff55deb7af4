"""Each write authorises its actor itself, whatever its caller has checked."""

import pytest

from board.documents import pack
from board.home import reminders
from board.llm.choice import ModelChoice
from board.members import memory, seating
from board.members.roster import DEFAULT_SEATS
from board.model_settings.services import choose_model
from board.models import Message, Note
from board.proposals import comments, deciding, writing
from board.sample import company
from board.sessions import privacy, services
from board.updates import notes
from board.updates.periods import UpdatePeriod
from preferences.accounts.services import agent_token
from preferences.errors import Forbidden, Missing
from preferences.models import Actor, ApiToken, TokenScope

MEMBER = seating.MemberText(name="Iris", role="Brand", worldview="A", bias="B", voice="C")
TEXT = writing.ProposalText("Which oven?", [writing.OptionText("Gas")])


@pytest.fixture
def writes_on_owned_rows(chairman, venture):
    by = Actor(chairman.user)
    opened = services.open_session(venture_id=venture.pk, by=by)
    exchange = opened.exchanges.create(number=1, status="complete", lease_until=opened.created_at)
    speech = Message.objects.create(session=opened, exchange=exchange, number=1, speaker="omar")
    created = writing.create_proposal(venture=venture, text=TEXT, by=by)
    session = {"session_id": opened.pk}
    note = {"note_id": Note.objects.create(message=speech, text="A note").pk}
    member = {"member_id": seating.write_member(text=MEMBER, by=by).pk}
    proposal = {"proposal_id": created.pk}
    option = proposal | {"option_id": created.options.get().pk}
    document = pack.add_document(venture=venture, name="plan.txt", data=b"A plan", by=by)
    period = UpdatePeriod.of_months(chairman.today())
    return {
        services.open_session: {"venture_id": venture.pk},
        services.rename_session: session | {"title": "Mine"},
        services.set_archived: session | {"archived": True},
        services.seat_taylor: session | {"accept": True},
        services.set_seats: session | {"seats": DEFAULT_SEATS},
        services.set_mode: session | {"mode": "board"},
        services.approve_for_drafts: session | {"numbers": []},
        services.pin_speech: session | {"number": 1, "pinned": True},
        privacy.delete_session: session,
        memory.edit_note: note | {"text": "Mine"},
        memory.delete_note: note,
        seating.write_member: member | {"text": MEMBER},
        seating.remove_member: member,
        seating.save_default_board: {"venture_id": venture.pk, "seats": DEFAULT_SEATS},
        pack.add_document: {"venture": venture, "name": "other.txt", "data": b"Another"},
        pack.read_again: {"document_id": document.pk},
        pack.remove_document: {"document_id": document.pk},
        notes.write_note: {"venture": venture, "period": period, "text": "Mine"},
        writing.create_proposal: {"venture": venture, "text": TEXT},
        writing.edit_proposal: proposal | {"text": TEXT},
        writing.set_figures: option | {"figures": {}},
        writing.confirm_values: option | {"names": []},
        writing.remove_excerpt: proposal | {"excerpt": "Words"},
        writing.delete_proposal: proposal,
        deciding.submit_proposal: proposal,
        comments.add_comment: proposal | {"text": "Why?"},
        deciding.withdraw_proposal: proposal,
        deciding.return_proposal: proposal | {"note": "Cheaper"},
        deciding.decide_proposal: proposal | {"choice": deciding.DecisionChoice(None, "pause")},
    }


def test_no_write_finds_another_persons_rows(writes_on_owned_rows, stranger):
    for write, arguments in writes_on_owned_rows.items():
        with pytest.raises(Missing):
            write(**arguments, by=Actor(stranger.user))


#: An agent may make these on what it made itself, and may open a session and start a proposal.
ON_AN_AGENTS_OWN = (
    *(services.seat_taylor, writing.edit_proposal),
    *(deciding.submit_proposal, deciding.withdraw_proposal),
)
FOR_AGENTS = (*ON_AN_AGENTS_OWN, services.open_session, writing.create_proposal)


def test_no_write_of_an_agents_finds_its_owners_rows(writes_on_owned_rows, chairman):
    agent = Actor(chairman.user, agent_token(name="Coder", by=Actor(chairman.user)))
    for write in ON_AN_AGENTS_OWN:
        with pytest.raises(Missing):
            write(**writes_on_owned_rows[write], by=agent)


@pytest.mark.parametrize("scope", [TokenScope.READ, TokenScope.COORDINATOR, TokenScope.AGENT])
def test_every_write_needs_a_full_token(writes_on_owned_rows, chairman, scope):
    writes = writes_on_owned_rows | {
        privacy.erase_conversations: {},
        memory.erase_notes: {},
        memory.set_enabled: {"enabled": False},
        reminders.set_address: {"email": ""},
        choose_model: {"choice": ModelChoice(hosted=True, base_url="http://127.0.0.1:9")},
        company.open_sample: {},
        company.remove_sample: {},
    }
    for write, arguments in writes.items():
        if scope == TokenScope.AGENT and write in FOR_AGENTS:
            continue
        with pytest.raises(Forbidden, match="scope"):
            write(**arguments, by=Actor(chairman.user, ApiToken(scope=scope)))


def test_only_the_superuser_chooses_the_model(chairman, stranger):
    choice = ModelChoice(hosted=True, base_url="http://127.0.0.1:9")
    with pytest.raises(Forbidden, match="manages this installation"):
        choose_model(choice=choice, by=Actor(stranger.user))
