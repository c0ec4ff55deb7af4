"""Grammars (GBNF) that keep a tiny model to the point.

Left free, it waffles, invents figures, and gives a disposition at odds with its stance. So it
starts from one of the member's opening phrases, and may use only figures that the user gave.
"""

import json
import re
from collections.abc import Iterable

from board.llm.interface import Disposition, Json, Turn

#: What a tiny model is asked before `position_grammar` holds its answer.
SUM_UP = "Sum up your advice in one line, and the main risk in another."

_FIGURE = re.compile(r"[$€£]?\d(?:[\d,.]*\d)?[km%]?", re.IGNORECASE)
_ADVICE = {
    "You should go ahead and": Disposition.SUPPORTIVE,
    "You should first": Disposition.CAUTIOUS,
    "You should wait until": Disposition.CAUTIOUS,
    "You should not": Disposition.OPPOSED,
}
_RISK = "The main risk is"
_NO_SIDE = {"You need to decide whether": Disposition.NEUTRAL}


def speech_grammar(openings: Iterable[str], turns: Iterable[Turn]) -> Json:
    root = f'root ::= ({_any_of(openings)}) " " sentence (" " sentence){{1,2}}'
    return _options(f"{root}\nsentence ::= words [.?]", turns)


def position_grammar(turns: Iterable[Turn], *, takes_sides: bool) -> Json:
    def record(advice: str, disposition: Disposition) -> str:
        parts = (
            f'{{"stance": "{advice} ',
            f'.", "concern": "{_RISK} ',
            f'.", "disposition": "{disposition}"}}',
        )
        return " words ".join(map(_literal, parts))

    records = " | ".join(record(*pair) for pair in (_ADVICE if takes_sides else _NO_SIDE).items())
    return _options(f"root ::= {records}", turns)


def without_lead_in(position: str) -> str:
    """The words that steer the model to a concern would only repeat the label beside it."""
    return re.sub(f'"{_RISK} (?:that )?(.)', lambda found: f'"{found[1].upper()}', position)


def _options(rules: str, turns: Iterable[Turn]) -> Json:
    """The request's fields that hold the model to `rules`, which may refer to `words`."""
    users_words = " ".join(turn.text for turn in turns)
    figures = list(dict.fromkeys(_FIGURE.findall(users_words)))[-30:]
    word = "[A-Za-z] [A-Za-z'-]*" + (f" | {_any_of(figures)}" if figures else "")
    grammar = f'{rules}\nwords ::= word (","? " " word)+\nword ::= {word}'
    # A lone space comes before a digit. When the grammar then forbids that, half a word follows.
    return {"grammar": grammar, "logit_bias": [[" ", -8]]}


def _any_of(texts: Iterable[str]) -> str:
    return " | ".join(map(_literal, texts))


def _literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
