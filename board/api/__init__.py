from ninja import Router

from board.api import exchanges, members, model, notes, privacy, sessions
from board.documents import api as documents
from board.home import api as home
from board.proposals import api as proposals
from board.sample import api as sample

router = Router()
for module in (
    sessions,
    exchanges,
    members,
    notes,
    privacy,
    model,
    documents,
    proposals,
    home,
    sample,
):
    router.add_router("", module.router)
