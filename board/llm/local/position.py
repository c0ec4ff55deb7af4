"""A speech's second request, in which the member says where they stand.

Small models take "stance" and "disposition" for each other, so they are asked in plainer words.
"""

import json

from django.utils.text import capfirst

from board.llm.interface import FACILITATOR, Conversation, Disposition, Json, SpeakerPrompt

_GO_AHEAD = {
    "yes": Disposition.SUPPORTIVE,
    "not yet": Disposition.CAUTIOUS,
    "no": Disposition.OPPOSED,
    "no view": Disposition.NEUTRAL,
}


def position_schema(conversation: Conversation, prompt: SpeakerPrompt) -> Json:
    """A small model cannot call tools, so offering Taylor and changing mode are fields here."""
    line = {"type": "string", "maxLength": 240}
    chairs = prompt.speaker == FACILITATOR
    answers = ["no view"] if chairs else ["yes", "not yet", "no"]
    fields: Json = {"advice": line, "main_risk": line, "should_i_go_ahead": {"enum": answers}}
    if chairs and conversation.may_offer_taylor:
        fields["turned_personal"] = {"enum": ["no", "yes"]}
    if conversation.modes:
        fields["next_mode"] = {"enum": ["same", *conversation.modes]}
    closed = {"required": list(fields), "additionalProperties": False}
    return {"type": "object", "properties": fields, **closed}


def as_record(reply: str) -> str:
    """The rest of a `switch_speaker` record, from a whole reply under `position_schema`."""
    fields = json.loads(reply, strict=False)
    position = {
        "stance": capfirst(fields.pop("advice")),
        "concern": capfirst(fields.pop("main_risk")),
        "disposition": _GO_AHEAD[fields.pop("should_i_go_ahead")],
    }
    return json.dumps(position | fields)
