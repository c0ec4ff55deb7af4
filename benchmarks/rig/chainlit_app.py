"""The peer: the least that Chainlit needs to stream Claude. It signs nobody in, stores nothing."""

import anthropic
import chainlit

client = anthropic.AsyncAnthropic(api_key="none")


@chainlit.on_message
async def answer(message: chainlit.Message) -> None:
    reply = chainlit.Message(content="")
    turn = {"role": "user", "content": message.content}
    events = await client.messages.create(model="m", max_tokens=8000, messages=[turn], stream=True)
    async for event in events:
        if event.type == "content_block_delta":
            await reply.stream_token(event.delta.text)
    await reply.send()
