"""Asking a hosted adapter directly, and keeping all that it emits."""

from board.llm.errors import ModelError
from board.llm.interface import SpeechStarted, TextDelta
from board.prompts.requests import talk_for
from tests.support.talk import briefing_for, run


class Recorded(list):
    error = value = None

    def of(self, kind):
        return [event for event in self if isinstance(event, kind)]

    @property
    def speakers(self):
        return [event.speaker for event in self.of(SpeechStarted)]

    @property
    def words(self):
        return "".join(event.text for event in self.of(TextDelta))


def hear(model, question=None, conversation=None):
    heard = Recorded()
    conversation = conversation or talk_for(briefing_for(may_offer_taylor=True))

    async def go():
        try:
            if question:
                heard.value = await model.answer(question, heard.append)
            else:
                await model.discuss(conversation, heard.append)
        except ModelError as error:
            heard.error = error
        finally:
            await model.close()

    run(go())
    return heard
