"""The API routes of each feature, in the order that the OpenAPI document lists them."""

from ninja import Router

router = Router()
for module in (
    "sessions.api",
    "exchange.api",
    "members.api",
    "members.notes_api",
    "sessions.privacy_api",
    "model_settings.api",
    "documents.api",
    "proposals.api",
    "home.api",
    "sample.api",
):
    router.add_router("", f"board.{module}.router")
