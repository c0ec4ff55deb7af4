"""Choosing the model and trying it, for the Model page, the first run and the API."""

import asyncio
from dataclasses import replace
from typing import Literal

from django.core.exceptions import ValidationError
from django.core.validators import URLValidator
from pydantic import BaseModel

from board.jobs.background import detached
from board.llm.choice import ModelChoice, effective_choice, save_choice, saved_choice
from board.llm.current import borrow_model, current_model
from board.llm.errors import ModelError
from board.llm.interface import Question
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
    key = key or (saved.api_key if url == saved.base_url else "")
    if choice.hosted and not (key or url):
        raise Refused("Paste a Claude key, or let the board speak on this machine.")
    names = {"model": clean_line(choice.model), "local_model": clean_line(choice.local_model)}
    return replace(choice, api_key=key, base_url=url, **names)  # type: ignore[arg-type]


def choose_model(*, choice: ModelChoice, by: Actor) -> None:
    """An embedded model starts downloading at once, in the background."""
    require_superuser(by.writer())
    save_choice(checked_choice(choice))
    current_model().prepare()


def warm_up() -> None:
    """At start-up, get the model ready, unless that means a download which nobody chose."""
    try:
        model = current_model()
        if saved_choice() or effective_choice().local_model:
            model.prepare()
    except ModelError:
        return


async def try_model() -> str:
    """Ask the model one small question. Returns what went wrong, or nothing."""

    async def ask() -> str:
        try:
            async with asyncio.timeout(TRIAL_SECONDS), borrow_model() as model:
                await model.answer(
                    Question("This is a test.", "Ready?", _Ready, 50), lambda _: None
                )
        except ModelError as error:
            return str(error)
        except TimeoutError:
            return f"There was no answer in {TRIAL_SECONDS} seconds. If it is still loading, wait."
        return ""

    return await detached(ask())
