"""What code, and not the model, recognises in a user's message. The phrases are English."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from board.members.roster import TAYLOR, Member

_LEAD_IN = (
    r"(?:(?:yes|yeah|sure|ok|okay|please|now|then|and|but|so|also|just|hey|hi|mary|let'?s|let me"
    r"|(?:can|could|may) (?:you|we|i)|i(?:'d| would) like to|i want to)[ ,]+)*"
)
_CLAUSE_START = rf"(?:^|[.!?;\n] *|, ){_LEAD_IN}"
_CLAUSE_END = r"(?:,? (?:please|now|then))?(?=$|[.!?\n])"
_SUMMON = r"(?:ask|bring in|bring|call in|invite|hear from|talk to|speak to|over to)"
_EVERYONE = r"(?:everyone|everybody|each of you|you all|all of you|the whole board)"
_ROUNDTABLE = re.compile(
    rf"{_CLAUSE_START}(?:(?:do|have|hold|run|start) )?(?:a |another )?round ?-?table"
    rf"(?:{_CLAUSE_END}|[:,]| on\b| about\b)"
    rf"|\bgo a?round the table|\bhear from {_EVERYONE}|\bwhat (?:does|do) {_EVERYONE} think"
)
_HER_IN = re.compile(rf"{_CLAUSE_START}(?:bring|let|invite) her in{_CLAUSE_END}")
_NOT_HER = re.compile(
    r"\b(?:don't|do not|never|not) (?:(?:bring|invite|let) (?:in )?(?:her|@?taylor)|@taylor)\b"
)
_YES_PLEASE = re.compile(r"(?:yes,? please|please do|accept)[.!]*")
_NO_THANKS = re.compile(r"(?:no,? thanks|no,? thank you|decline)[.!]*")
_PERSONAL = re.compile(
    r"\b(?:burn(?:ed|t)?[ -]?out|exhausted|lonely|anxious|anxiety|ashamed|guilty|depressed|crying"
    r"|overwhelmed|terrified|divorce|marriage|resent\w*|can't sleep|cannot sleep|impost[eo]r"
    r"|my (?:wife|husband|kids|children|daughter|son|family|father|mother|health)"
    r"|i(?:'m| am) (?:so |really )?(?:scared|afraid|miserable|unhappy)|i feel like a)\b"
)
_CRISIS = re.compile(
    r"\b(?:(?:kill|killing|hurt|hurting|harm|harming) myself(?! (?:working|trying|for|over|with))"
    r"|end(?:ing)? (?:my (?:own )?life|it all)|take my own life|suicidal|commit(?:ting)? suicide"
    r"|(?:about|of|considering) suicide|self-harm|want to die(?! on\b)|better off dead"
    r"|better off without me|no reason to live"
    r"|(?:don't|do not) want to (?:be alive|live(?=$|[.,!?\n]| any ?(?:more|longer)| like this)))\b"
)


@dataclass(frozen=True)
class Cues:
    #: The keys of the members asked for, seated or not, in the order that they come up.
    asked: tuple[str, ...]
    roundtable: bool
    #: These mean Taylor only while she is on offer. A bare "yes" may answer anyone, so is neither.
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
        accepts_offer=bool(_HER_IN.search(plain) or _YES_PLEASE.fullmatch(plain)),
        declines_offer=bool(_NOT_HER.search(plain) or _NO_THANKS.fullmatch(plain)),
        personal=bool(_PERSONAL.search(plain)),
        crisis=bool(_CRISIS.search(plain)),
    )


def _asked_at(plain: str, member: Member) -> int | None:
    """A mere mention is no request: "my investor wants out" does not call for Victoria."""
    own = [member.name.casefold(), member.key]
    aliases = [alias.casefold() for alias in member.aliases]
    if not any(re.split("[- ]", name)[-1] in plain for name in own + aliases):
        return None
    name = "|".join(map(re.escape, own))
    titles = [re.escape(alias).replace(r"\-", "[- ]?") for alias in aliases]
    handle = "|".join([name, *(title.replace(r"\ ", "") for title in titles)])
    who = "|".join([name, *(f"the {title}" for title in titles)])
    # What follows must show that this is the member, and not "Taylor Swift" or "Omar, my cook".
    not_described = r"(?! (?:my|our|the|an?)\b| who\b[^.!?\n]*,)"
    alone = (
        rf"(?=$|[.?!:;\n]| ?[–—]| - |,{not_described}| a question"
        r"| (?:in|about|what|how|if|whether|why|to|for|on|and|please|now|too|again|first)\b)"
    )
    forms = [rf"(?<![\w.])@(?:{handle})\b"]
    if member.opt_in:
        # Someone else may share her name, and only an unmistakable request may seat her.
        forms += [
            rf"{_CLAUSE_START}{_SUMMON} (?:{who})(?: in)?{_CLAUSE_END}",
            rf"^{_LEAD_IN}what does (?:{who}) think\??$",
        ]
    else:
        forms += [
            rf"{_CLAUSE_START}{_SUMMON} (?:[\w -]{{2,24}} and )?(?:{who}){alone}",
            rf"\b(?:what|how) (?:does|do|would) (?:{who}) (?:think|say|see|feel|make of|have to)",
            rf"\b(?:what's|what is|like|want|hear) (?:{who})'s (?:view|take|opinion)",
            rf"\b(?:can|could) (?:{who}) (?:weigh in|answer|comment)",
            rf"(?:^|[.!?\n] *){_LEAD_IN}(?:{name})(?:,{not_described}| (?:what|how) \w+ you)",
            rf"\byour?\b[^.!?\n]{{0,80}}, (?:{name})\?",
        ]
    request = re.search("|".join(forms), plain)
    return request.end() if request else None
