from django.db import IntegrityError, transaction

from preferences.errors import Conflict
from preferences.models import Chairman, Stage, Venture
from preferences.text import bounded_text, required_line


def create_venture(
    *, chairman: Chairman, name: str, description: str = "", stage: Stage = Stage.IDEA
) -> Venture:
    name = required_line(name, what="A venture's name", most=120)
    description = bounded_text(description, what="A venture's description", most=2000)
    try:
        with transaction.atomic():
            return chairman.ventures.create(name=name, description=description, stage=stage)
    except IntegrityError:
        raise Conflict(f"You already have a venture called {name}.") from None
