from ninja import Router

from preferences.api import chairman, decisions, store, ventures

router = Router()
for module in (chairman, ventures, store, decisions):
    router.add_router("", module.router)
