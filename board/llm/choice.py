"""Which model speaks: the environment's if it names one, else the Model page's."""

import json
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from django.conf import settings

from board.llm.errors import ErrorKind, ErrorWording, ModelError
from board.llm.hosted import HostedModel
from board.llm.interface import Model
from board.llm.providers import CLAUDE, PROVIDERS
from preferences.base.private_files import replace_private

FORMAT_VERSION = 2
NOT_CHOSEN = ErrorWording(
    "No model is chosen yet.", "The board can speak once one is chosen on the Model page."
)


@dataclass(frozen=True)
class ModelChoice:
    hosted: bool = False
    api_key: str = field(default="", repr=False)
    base_url: str = ""
    model: str = ""
    #: Empty means the best that this machine can run.
    local_model: str = ""
    #: A key of `PROVIDERS`. Version 1 of the file has none.
    provider: str = CLAUDE
    #: Pairs of a member's key and the provider's model that casts their ballot.
    ballot_models: tuple[tuple[str, str], ...] = ()
    #: The first run was told "Not yet", so nothing may be downloaded until a model is chosen.
    postponed: bool = False


def _file() -> Path:
    return Path(settings.DATA_DIR, "model.json")


def model_store() -> Path:
    return Path(settings.DATA_DIR, "models")


def saved_choice() -> ModelChoice | None:
    try:
        stored = json.loads(_file().read_text())
        if (
            stored.pop("version") in (1, FORMAT_VERSION)
            and stored.get("provider", CLAUDE) in PROVIDERS
        ):
            pairs = tuple((key, name) for key, name in stored.pop("ballot_models", ()))
            return ModelChoice(**stored, ballot_models=pairs)
    except FileNotFoundError:
        return None
    except (ValueError, KeyError, TypeError, AttributeError):
        pass
    raise ModelError(ErrorKind.MODEL, "model.json in the data folder cannot be read.")


def save_choice(choice: ModelChoice) -> None:
    replace_private(_file(), json.dumps({"version": FORMAT_VERSION, **asdict(choice)}).encode())


def variables_in_force() -> list[str]:
    names = (
        "BOARDROOM_PROVIDER",
        "ANTHROPIC_API_KEY",
        "ANTHROPIC_BASE_URL",
        "BOARDROOM_MODEL",
        "BOARDROOM_LOCAL_MODEL",
    )
    return [name for name in names if getattr(settings, name)]


def effective_choice() -> ModelChoice:
    # Many machines have an OPENAI_API_KEY for other programs, so the key alone chooses nothing.
    if settings.BOARDROOM_PROVIDER:
        return ModelChoice(
            hosted=True,
            provider=settings.BOARDROOM_PROVIDER,
            api_key=settings.OPENAI_API_KEY,
            base_url=settings.OPENAI_BASE_URL,
            model=settings.BOARDROOM_MODEL,
        )
    if settings.ANTHROPIC_API_KEY or settings.ANTHROPIC_BASE_URL:
        # Nothing of the page's is mixed in, so its key can never go to the environment's server.
        return ModelChoice(
            hosted=True,
            api_key=settings.ANTHROPIC_API_KEY,
            base_url=settings.ANTHROPIC_BASE_URL,
            model=settings.BOARDROOM_MODEL,
        )
    if settings.BOARDROOM_LOCAL_MODEL:
        return ModelChoice(local_model=settings.BOARDROOM_LOCAL_MODEL)
    choice = saved_choice() or ModelChoice()
    return replace(choice, model=settings.BOARDROOM_MODEL or choice.model)


def open_model(choice: ModelChoice) -> Model:
    if choice.postponed:
        raise ModelError(ErrorKind.MODEL, wording=NOT_CHOSEN)
    # Each adapter's libraries take a while to import, and most commands need none.
    if choice.hosted:
        model = _open_hosted(choice, choice.model)
        model.voters = {key: _open_hosted(choice, name) for key, name in choice.ballot_models}
        return model
    from board.llm.local.adapter import LocalModel

    window = settings.BOARDROOM_CONTEXT_TOKENS
    return LocalModel(name=choice.local_model, store=model_store(), context_tokens=window)


def _open_hosted(choice: ModelChoice, name: str) -> HostedModel:
    window = settings.BOARDROOM_CONTEXT_TOKENS
    if choice.provider == CLAUDE:
        from board.llm.claude.adapter import ClaudeModel

        return ClaudeModel(
            name=name, key=choice.api_key, base_url=choice.base_url, context_tokens=window
        )
    from board.llm.chat.adapter import ChatModel

    return ChatModel(
        provider=choice.provider,
        name=name,
        key=choice.api_key,
        base_url=choice.base_url,
        context_tokens=window,
    )
