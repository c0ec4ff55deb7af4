from ninja import Router

from board.api import exchanges, members, model, notes, sessions

router = Router()
for module in (sessions, exchanges, members, notes, model):
    router.add_router("", module.router)
