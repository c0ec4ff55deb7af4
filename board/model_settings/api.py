from datetime import timedelta

from django.http import HttpRequest
from django.utils import timezone
from ninja import Query, Router, Schema
from pydantic import Field, StrictBool

from board.jobs.usage import UsageReport, usage_since
from board.llm.choice import ModelChoice
from board.llm.current import model_status
from board.llm.interface import ModelStatus
from board.llm.providers import CLAUDE
from board.model_settings import services
from preferences.accounts.access import actor_of, person, require_superuser
from preferences.base.schemas import Body

router = Router(tags=["model"])


class ModelIn(Body):
    hosted: StrictBool
    api_key: str = ""
    base_url: str = ""
    model: str = ""
    local_model: str = ""
    provider: str = CLAUDE
    ballot_models: dict[str, str] = Field(default_factory=dict, max_length=50)


class ModelOut(Schema):
    name: str
    is_local: bool
    is_tiny: bool
    activity: str
    percent: int | None
    note: str
    problem: str


class TrialOut(Schema):
    success: bool
    error: str | None


@router.get("/model", response=ModelOut)
def get_model(request: HttpRequest) -> ModelStatus:
    return model_status()


@router.get("/model/usage", response=UsageReport)
def get_usage(request: HttpRequest, days: int = Query(30, ge=1, le=3650)) -> UsageReport:  # type: ignore[type-arg]
    require_superuser(person(request))
    return usage_since(timezone.now() - timedelta(days=days))


@router.put("/model", response=ModelOut)
def choose_model(request: HttpRequest, body: ModelIn) -> ModelStatus:
    fields = body.dict()
    fields["ballot_models"] = tuple(body.ballot_models.items())
    services.choose_model(choice=ModelChoice(**fields), by=actor_of(request))
    return model_status()


@router.post("/model/trial", response=TrialOut)
async def try_model(request: HttpRequest) -> TrialOut:
    require_superuser(person(request))
    problem = await services.try_model()
    return TrialOut(success=not problem, error=problem or None)
