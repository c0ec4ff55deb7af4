"""What code, and not the model, recognises in a user's message. The phrases are English."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from board.members import TAYLOR, Member

_LEAD_IN = (
    r"(?:(?:yes|yeah|sure|ok|okay|please|now|then|and|but|so|also|just|mary|let'?s|let me"
    r"|(?:can|could|may) (?:you|we|i)|i(?:'d| would) like to|i want to)[ ,]+)*"
)
_CLAUSE_START = rf"(?:^|[.!?;\n] *|, ){_LEAD_IN}"
_SUMMON = r"(?:ask|bring in|bring|call in|invite|hear from|talk to|speak to|over to)"
_ROUNDTABLE = re.compile(
    r"^round ?-?table\b|\b(?:a|another) round ?-?table\b(?! (?:at|with|for our|event))"
    r"|\b(?:go |going )(?:a?round) the table|\bhear from (?:everyone|all of you|each of you)"
    r"|\bwhat (?:does|do) (?:everyone|each of you|you all|all of you|the whole board) think"
)
_HER_IN = re.compile(rf"{_CLAUSE_START}(?:bring|let|invite) (?:her|them|someone) in\b")
_NOT_HER = re.compile(r"\b(?:don't|do not|never) (?:bring|invite|let) (?:in )?(?:her|taylor)\b")
_PERSONAL = re.compile(
    r"\b(?:burn(?:ed|t)?[ -]?out|exhausted|lonely|anxious|anxiety|ashamed|guilty|depressed|crying"
    r"|overwhelmed|terrified|divorce|marriage|resent\w*|can't sleep|cannot sleep|impost[eo]r"
    r"|my (?:wife|husband|kids|children|daughter|son|family|father|mother|health)"
    r"|i(?:'m| am) (?:so |really )?(?:scared|afraid|miserable|unhappy)|i feel like a)\b"
)
_CRISIS = re.compile(
    r"\b(?:(?:kill|killing|hurt|hurting|harm|harming) myself(?! (?:working|trying|for|over|with))"
    r"|end(?:ing)? my (?:own )?life|take my own life|suicidal|commit(?:ting)? suicide"
    r"|(?:about|of|considering) suicide|self-harm|want to die|better off dead"
    r"|better off without me|no reason to live|don't want to (?:live|be alive)(?! in\b))\b"
)


@dataclass(frozen=True)
class Cues:
    #: The keys of the members asked for, seated or not, in the order that they come up.
    asked: tuple[str, ...]
    roundtable: bool
    #: "Bring her in", which means Taylor only while she is on offer.
    accepts_offer: bool
    declines_offer: bool
    personal: bool
    crisis: bool

    @property
    def names_taylor(self) -> bool:
        return TAYLOR in self.asked and not self.declines_offer


def read_cues(text: str, members: Sequence[Member]) -> Cues:
    plain = re.sub(r"[^\S\n]+", " ", text.casefold().replace("’", "'"))
    found = {member.key: at for member in members if (at := _asked_at(plain, member)) is not None}
    return Cues(
        asked=tuple(sorted(found, key=found.__getitem__)),
        roundtable=bool(_ROUNDTABLE.search(plain)),
        accepts_offer=bool(_HER_IN.search(plain)),
        declines_offer=bool(_NOT_HER.search(plain)),
        personal=bool(_PERSONAL.search(plain)),
        crisis=bool(_CRISIS.search(plain)),
    )


def _asked_at(plain: str, member: Member) -> int | None:
    """A mere mention is no request: "my investor wants out" does not call for Victoria."""
    own = [member.name.casefold(), member.key]
    aliases = [alias.casefold() for alias in member.aliases]
    if not any(word in plain for name in own + aliases for word in name.split("-")[-1:]):
        return None
    name = "|".join(map(re.escape, own))
    titles = [re.escape(alias).replace(r"\-", "[- ]?") for alias in aliases]
    handle = "|".join([name, *(title.replace(r"\ ", "") for title in titles)])
    who = "|".join([name, *(f"the {title}" for title in titles)])
    # What follows must show that this is the member, and not "Taylor Swift" or "Omar, my cook".
    alone = (
        r"(?=$|[.?!\n]|,(?! (?:my|our|who)\b)"
        r"| (?:in|about|what|how|if|whether|why|to|for|on|and|please|now|too|again|first)\b)"
    )
    request = re.search(
        rf"(?<![\w.])@(?:{handle})\b"
        rf"|{_CLAUSE_START}{_SUMMON} (?:[\w -]{{2,24}} and )?(?:{who}){alone}"
        rf"|\b(?:what|how) (?:does|do|would) (?:{who}) (?:think|say|see|feel|do|make of)\b"
        rf"|\bwhat(?:'s| is) (?:{who})'s (?:view|take|opinion)"
        rf"|(?:^|[.!?\n] *)(?:{name}), (?!(?:my|our)\b|who\b[^.!?\n]*,)"
        rf"|\byour?\b[^.!?\n]{{0,80}}, (?:{name})\?",
        plain,
    )
    return request.end() if request else None
