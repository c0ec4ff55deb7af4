"""The one model that this process shares. A new choice takes effect with no restart."""

import threading
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from board.llm.choice import ModelChoice, effective_choice, open_model
from board.llm.errors import ModelError
from board.llm.interface import Model, ModelStatus

_open: dict[ModelChoice, Model] = {}
_borrowers: Counter[Model] = Counter()
_lock = threading.Lock()


def current_model() -> Model:
    choice = effective_choice()
    with _lock:
        if choice not in _open:
            _open[choice] = open_model(choice)
        return _open[choice]


def model_status() -> ModelStatus:
    try:
        return current_model().status()
    except ModelError as error:
        return ModelStatus("No model", is_local=False, problem=str(error))


@asynccontextmanager
async def borrow_model() -> AsyncIterator[Model]:
    """A model that is replaced meanwhile stays open until its last borrower is done."""
    model = current_model()
    _borrowers[model] += 1
    try:
        await close_models(keep=model)
        yield model
    finally:
        _borrowers[model] -= 1


async def close_models(keep: Model | None = None) -> None:
    with _lock:
        idle = [key for key, model in _open.items() if model is not keep and not _borrowers[model]]
        closing = [_open.pop(key) for key in idle]
    for model in closing:
        del _borrowers[model]
        await model.close()
