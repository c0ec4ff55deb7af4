"""Choosing the model and trying it, for the Model page, the first run and the API."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import Literal

from django.core.exceptions import ValidationError
from django.core.validators import URLValidator
from pydantic import BaseModel

from board.jobs.background import detached
from board.llm.choice import ModelChoice, effective_choice, open_model, save_choice, saved_choice
from board.llm.current import borrow_model, current_model
from board.llm.errors import ModelError
from board.llm.interface import Model, Question
from board.llm.providers import CLAUDE, PROVIDERS
from preferences.accounts.access import require_superuser
from preferences.base.text import clean_line
from preferences.errors import Refused
from preferences.models import Actor

TRIAL_SECONDS = 60


class _Ready(BaseModel):
    ready: Literal["yes"]


def current_choice() -> ModelChoice:
    """What the page has saved. A file that cannot be read is about to be replaced anyway."""
    try:
        return saved_choice() or ModelChoice()
    except ModelError:
        return ModelChoice()


def checked_choice(choice: ModelChoice) -> ModelChoice:
    """A blank key keeps the saved one, unless the server changes: it was not meant for that."""
    if choice.provider not in PROVIDERS:
        raise Refused(f"The provider must be one of {', '.join(PROVIDERS)}.")
    saved = current_choice()
    key = choice.api_key.strip()
    url = choice.base_url.strip()
    if not (key.isascii() and key.isprintable()) or " " in key:
        raise Refused("That is not a key: it holds a space or an unusual character.")
    if url:
        try:
            # The validator wants a dot in a host, which a container's name does not have.
            URLValidator(["http", "https"])(url if "." in url else url.replace("://", "://a.", 1))
        except ValidationError:
            raise Refused("The server's address must start with http:// or https://") from None
    same_server = (choice.provider, url) == (saved.provider, saved.base_url)
    ballot_models = ((key, clean_line(name)) for key, name in choice.ballot_models)
    checked = replace(
        choice,
        api_key=key or (saved.api_key if same_server else ""),
        base_url=url,
        model=clean_line(choice.model),
        local_model=clean_line(choice.local_model),
        ballot_models=tuple((key, name) for key, name in ballot_models if name),
    )
    if checked.hosted:
        _require_complete(checked)
    return checked


def _require_complete(choice: ModelChoice) -> None:
    provider = PROVIDERS[choice.provider]
    if provider.is_service and not (choice.api_key or choice.base_url):
        article = "an" if provider.label[0] in "AEIOU" else "a"
        raise Refused(
            f"Paste {article} {provider.label} key, or let the board speak on this machine."
        )
    if not (choice.base_url or provider.address):
        raise Refused("Give the server's address.")
    if choice.provider != CLAUDE and not choice.model:
        raise Refused("Give the name of the model, as the provider lists it.")


def choose_model(*, choice: ModelChoice, by: Actor) -> None:
    """An embedded model starts downloading at once, in the background."""
    require_superuser(by.writer())
    save_choice(checked_choice(choice))
    current_model().prepare()


def postpone_model(*, by: Actor) -> None:
    """With no choice at all, the first question would download the default model."""
    require_superuser(by.writer())
    if current_choice() == ModelChoice():
        save_choice(ModelChoice(postponed=True))


def warm_up() -> None:
    """At start-up, get the model ready, unless that means a download which nobody chose."""
    try:
        model = current_model()
        if saved_choice() or effective_choice().local_model:
            model.prepare()
    except ModelError:
        return


@asynccontextmanager
async def _opened(choice: ModelChoice) -> AsyncIterator[Model]:
    model = open_model(choice)
    try:
        yield model
    finally:
        await model.close()


async def try_model(choice: ModelChoice | None = None) -> str:
    """Ask `choice`, or the model in use, one small question. Returns what went wrong, if any."""

    async def ask() -> str:
        try:
            if choice and not choice.hosted:
                in_use = effective_choice()
                if in_use.hosted or in_use.postponed or in_use.local_model != choice.local_model:
                    return "Save it first: a model for this machine is tested once it is in use."
            opening = _opened(choice) if choice and choice.hosted else borrow_model()
            async with asyncio.timeout(TRIAL_SECONDS), opening as model:
                voters = (
                    model.for_voter(key) for key, _ in (choice or effective_choice()).ballot_models
                )
                question = Question("This is a test.", "Ready?", _Ready, 50)
                for asked in (model, *voters):
                    await asked.answer(question, lambda _: None)
        except ModelError as error:
            return str(error)
        except TimeoutError:
            return f"There was no answer in {TRIAL_SECONDS} seconds. If it is still loading, wait."
        return ""

    return await detached(ask())
