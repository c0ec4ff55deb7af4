"""The API routes of each feature, in the order that the OpenAPI document lists them."""

from ninja import Router

router = Router()
for module in (
    "accounts.api",
    "ventures.api",
    "closes.api",
    "editing.api",
    "decisions.api",
    "outcomes.api",
    "waivers.api",
    "editing.transfer_api",
    "audit.api",
    "audit.findings_api",
):
    router.add_router("", f"preferences.{module}.router")
