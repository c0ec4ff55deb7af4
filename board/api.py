"""The API routes of each feature, in the order that the OpenAPI document lists them."""

from ninja import Router

router = Router()
for name in (
    "sessions.api.router",
    "exchange.api.router",
    "members.api.router",
    "members.api.memory_router",
    "sessions.api.conversations_router",
    "model_settings.api.router",
    "documents.api.router",
    "proposals.api.router",
    "ventures.api.router",
    "updates.api.router",
    "home.api.router",
    "sample.api.router",
):
    router.add_router("", f"board.{name}")
