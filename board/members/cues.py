"""What code, and not the model, recognises in a user's message. The phrases are English."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from board.members.roster import Member

# Every repetition is bounded, or a long message could cost the square of its length.
_LEAD_IN = (
    r"(?:(?:yes|yeah|sure|ok|okay|please|now|then|and|but|so|also|just|hey|hi|mary|let'?s|let me"
    r"|(?:can|could|may) (?:you|we|i)|i(?:(?:'d| would) like| want)(?: to)?)[ ,]{1,3}+){0,5}"
)
_CLAUSE_START = rf"(?:^|[.!?;\n] ?|, ){_LEAD_IN}"
_CLAUSE_END = r"(?:,? (?:please|now|then))?(?=$|[.!?\n])"
_HANDLE_END = r"(?!\w|-\w)"
_SUMMON = r"(?:ask|bring in|bring|call in|invite|hear from|talk to|speak to|over to)"
_EVERYONE = r"(?:everyone|everybody|each of you|you all|all of you|the whole board)"
_ROUNDTABLE = re.compile(
    rf"{_CLAUSE_START}(?:(?:do|have|hold|run|start) )?(?:a |another )?round ?-?table"
    rf"(?:{_CLAUSE_END}|[:,]| on\b| about\b)"
    rf"|\bgo a?round the table|\bhear from {_EVERYONE}|\bwhat (?:does|do) {_EVERYONE} think"
)
_HER = r"(?:@?taylor|@lifecoach|the life coach)"
_GREETING = (
    r"(?:hello|hi|hey|help|come in|join (?:us|in)|are you there|what do you think"
    r"|(?:can|could) (?:we|i) talk|i (?:want|need) to talk)"
)
_SUMMONS_HER = rf"(?:{_SUMMON} {_HER}(?: in)?|what does {_HER} think)"
_MAY_WANT_HER = re.compile(
    rf"^{_LEAD_IN}@(?:taylor|lifecoach){_HANDLE_END}|{_CLAUSE_START}{_SUMMONS_HER}{_CLAUSE_END}"
)
_NOT_HER = re.compile(
    r"\b(?:don't|do not|never|not) "
    r"(?:(?:bring|invite|let) (?:in )?(?:her|@?taylor)|(?:want|need) @?taylor|@taylor)\b"
)


def _nothing_but(request: str) -> re.Pattern[str]:
    return re.compile(rf"\A{_LEAD_IN}(?:{request})(?:,? (?:please|now|then))?[.!? ]{{0,5}}\Z")


# Someone else may share her name, so only a message that says nothing else moves her.
_SEATS_HER = _nothing_but(rf"{_SUMMONS_HER}|@(?:taylor|lifecoach)(?:[,:]? {_GREETING})?")
_DISMISSES_HER = _nothing_but(rf"dismiss {_HER}|send {_HER} (?:away|out)")
_ACCEPTS = _nothing_but(r"(?:bring|let|invite) her in|yes,? please|please do|accept")
_DECLINES = _nothing_but(r"no,? thanks|no,? thank you|decline")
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
    seats_taylor: bool
    dismisses_taylor: bool
    #: She is called for amid other words, which is only enough to offer her.
    may_want_taylor: bool
    personal: bool
    crisis: bool


def read_cues(text: str, members: Sequence[Member]) -> Cues:
    plain = re.sub(r"[^\S\n]+", " ", text.casefold().replace("’", "'")).strip()
    found = {member.key: at for member in members if (at := _asked_at(plain, member)) is not None}
    for key, at in _mentions(plain, members):
        found[key] = min(at, found.get(key, at))
    return Cues(
        asked=tuple(sorted(found, key=found.__getitem__)),
        roundtable=bool(_ROUNDTABLE.search(plain)),
        accepts_offer=bool(_ACCEPTS.match(plain)),
        declines_offer=bool(_NOT_HER.search(plain) or _DECLINES.match(plain)),
        seats_taylor=bool(_SEATS_HER.match(plain)),
        dismisses_taylor=bool(_DISMISSES_HER.match(plain)),
        may_want_taylor=bool(_MAY_WANT_HER.search(plain)),
        personal=bool(_PERSONAL.search(plain)),
        crisis=bool(_CRISIS.search(plain)),
    )


def _mentions(plain: str, members: Sequence[Member]) -> Iterator[tuple[str, int]]:
    """Each @handle means one member: the one with the longest name that fits."""
    keys: dict[str, str] = {}
    for member in members:
        for alias in map(str.casefold, member.aliases):
            joined = alias.replace(" ", "")
            for handle in (joined, joined.replace("-", ""), joined.replace("-", " ")):
                keys.setdefault(handle, member.key)
        keys.setdefault(member.name.casefold(), member.key)
    keys |= {member.key: member.key for member in members}
    handles = "|".join(map(re.escape, sorted(keys, key=len, reverse=True)))
    for mention in re.finditer(rf"(?<![\w.])@({handles}){_HANDLE_END}", plain) if keys else ():
        yield keys[mention[1]], mention.end()


def _asked_at(plain: str, member: Member) -> int | None:
    """A mere mention is no request: "my investor wants out" does not call for Victoria."""
    own = [member.name.casefold(), member.key]
    aliases = [alias.casefold() for alias in member.aliases]
    if not any(re.split("[- ]", name)[-1] in plain for name in own + aliases):
        return None
    name = "|".join(map(re.escape, own))
    titles = [re.escape(alias).replace(r"\-", "[- ]?") for alias in aliases]
    who = "|".join([name, *(f"the {title}" for title in titles)])
    # What follows must show that this is the member, and not "Taylor Swift" or "Omar, my cook".
    not_described = r"(?! (?:my|our|the|an?)\b| who\b[^.!?\n]{0,80},)"
    alone = (
        rf"(?=$|[.?!:;\n]| ?[–—]| - |,{not_described}| a question| something"
        r"| (?:in|about|what|how|if|whether|why|to|for|on|and|please|now|too|again|first)\b)"
    )
    if member.opt_in:
        forms = [
            rf"{_CLAUSE_START}{_SUMMON} (?:{who})(?: in)?{_CLAUSE_END}",
            rf"^{_LEAD_IN}what does (?:{who}) think\??$",
        ]
    else:
        forms = [
            rf"{_CLAUSE_START}{_SUMMON} (?:[\w -]{{2,24}} and )?(?:{who}){alone}",
            rf"{_CLAUSE_START}(?:(?:a|one|another|quick) ){{0,2}}question for (?:{who}){alone}",
            rf"\b(?:what|how) (?:does|do|would) (?:{who}) (?:think|say|see|feel|make of|have to)",
            rf"\b(?:what's|what is|like|want|hear) (?:{who})'s (?:view|take|opinion)",
            rf"\b(?:can|could) (?:{who}) (?:weigh in|answer|comment)",
            rf"(?:^|[.!?\n] ?){_LEAD_IN}(?:{name})(?:,{not_described}| (?:what|how) \w{{1,9}} you)",
            rf"\byour?\b[^.!?\n]{{0,80}}, (?:{name})\?",
        ]
    request = re.search("|".join(forms), plain)
    return request.end() if request else None
