from ninja import Router

from preferences.api import (
    audit,
    chairman,
    decisions,
    files,
    outcomes,
    store,
    tokens,
    ventures,
    waivers,
)

router = Router()
for module in (chairman, tokens, ventures, store, decisions, outcomes, waivers, files, audit):
    router.add_router("", module.router)
