from ninja import Router

from preferences.api import chairman, decisions, outcomes, store, ventures

router = Router()
for module in (chairman, ventures, store, decisions, outcomes):
    router.add_router("", module.router)
