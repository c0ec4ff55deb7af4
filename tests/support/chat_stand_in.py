"""A stand-in for servers of the Chat Completions API. It plays the habits of the one that it is
told to be, and takes the same script as the stand-in for Claude."""

import json
from dataclasses import dataclass

from tests.support.api_rules import Invalid, require, tokens_in
from tests.support.stand_in import KEY, Failure, Handler, Pause, StandIn

SERVERS = ("openai", "gemini", "openrouter", "ollama", "vllm", "llama.cpp")
MODEL = "some-model"
SIGNATURE = {"google": {"thought_signature": "signed"}}
_FINISH = {"max_tokens": "length", "refusal": "content_filter"}


class _ChatHandler(Handler):
    @property
    def plays(self):
        return self.server.stand_in.plays

    def do_GET(self):
        self.server.stand_in.headers = self.headers
        window = self.server.stand_in.window
        if self.path == "/api/ps" and self.plays == "ollama":
            loaded = [{"name": f"{MODEL}:latest", "context_length": window}] if window else []
            return self._json(200, {"models": loaded})
        facts = {
            "vllm": {"max_model_len": window},
            "openrouter": {"context_length": window},
            "ollama": {"owned_by": "library"},
        }
        return self._json(200, {"data": [{"id": MODEL, **facts.get(self.plays, {})}]})

    def do_POST(self):
        stand_in = self.server.stand_in
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        stand_in.headers = self.headers
        if self.path != "/v1/chat/completions":
            return self._refuse(Failure(404, "not_found_error", "Not found"))
        if self.headers["authorization"] != f"Bearer {KEY}":
            return self._refuse(Failure(401, "invalid_request_error", "Incorrect API key"))
        if request["model"] not in stand_in.models:
            return self._refuse(Failure(404, "not_found_error", "The model does not exist"))
        if objection := self._objection(request):
            stand_in.objections += 1
            return self._refuse(Failure(400, "invalid_request_error", objection))
        stand_in.requests.append(request)
        try:
            _check_request(request)
        except Invalid as invalid:
            stand_in.refusals.append(str(invalid))
            return self._refuse(Failure(400, "invalid_request_error", str(invalid)))
        reply = stand_in.next_reply(request)
        if isinstance(reply, Failure):
            return self._refuse(reply)
        try:
            return self._chunks(reply, request)
        except ConnectionError:
            return None

    def _objection(self, request):
        """What this server refuses and another takes."""
        if self.plays == "openai" and "max_tokens" in request:
            return "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."
        if self.plays == "openai" and "tools" in request:
            return request.get("reasoning_effort") != "none" and "Tools need reasoning_effort none."
        if self.plays == "gemini":
            firsts = [sent["tool_calls"][0] for sent in request["messages"] if "tool_calls" in sent]
            unsigned = any(call.get("extra_content") != SIGNATURE for call in firsts)
            return unsigned and "Function call is missing a thought_signature."
        if self.plays == "vllm":
            window = self.server.stand_in.window
            over = self._read_tokens(request) + request.get("max_tokens", 1) > window
            return over and f"This model's maximum context length is {window} tokens."
        return None

    def _read_tokens(self, request):
        return self.server.stand_in.prompt_tokens or tokens_in(request)

    def _refuse(self, failure):
        error = {"message": failure.message, "type": failure.type}
        body = {"error": failure.message if self.plays == "llama.cpp" else error}
        self._json(failure.status, [body] if self.plays == "gemini" else body, failure.headers)

    def _data(self, chunk):
        self.wfile.write(f"data: {json.dumps(chunk)}\n\n".encode())

    def _delta(self, finish=None, **delta):
        self._data({"choices": [{"index": 0, "delta": delta, "finish_reason": finish}]})

    def _ping(self):
        self.wfile.write(b": PROCESSING {still}\n\n")

    def _chunks(self, reply, request):
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.end_headers()
        if self.plays == "openrouter":
            self._ping()
        self._delta(role="assistant", content=None)
        calls = 0
        for block in reply.blocks:
            if block.delta == "input_json":
                self._call(block, calls)
                calls += 1
                continue
            thought = "reasoning" if self.plays in ("vllm", "openrouter") else "reasoning_content"
            for piece in self._pieces(block):
                self._delta(**{"content" if block.delta == "text" else thought: piece})
        if reply.error:
            error = {"code": 503, "message": "Mid-stream."}
            self._data({"error": error["message"] if self.plays == "llama.cpp" else error})
        elif not reply.breaks_off:
            usual = "tool_calls" if calls and self.plays != "gemini" else "stop"
            self._delta(_FINISH.get(reply.stop_reason, usual))
            if self.plays != "llama.cpp" and request["stream_options"]["include_usage"]:
                usage = {"prompt_tokens": self._read_tokens(request), "completion_tokens": 60}
                usage["prompt_tokens_details"] = {"cached_tokens": 40}
                self._data({"choices": [], "usage": usage})
            self.wfile.write(b"data: [DONE]\n\n")

    def _pieces(self, block):
        for piece in block.pieces:
            if isinstance(piece, Pause):
                self._hold(piece)
            else:
                yield piece

    def _call(self, block, index):
        function = {"name": block.start["name"], "arguments": ""}
        call = {"id": f"call_{len(self.server.stand_in.requests)}_{index}", "function": function}
        if self.plays in ("gemini", "ollama"):
            function["arguments"] = "".join(self._pieces(block))
            signed = {"extra_content": SIGNATURE} if index == 0 else {}
            self._delta(tool_calls=[call | (signed if self.plays == "gemini" else {"index": 0})])
            return
        self._delta(tool_calls=[call | {"index": index}])
        for piece in self._pieces(block):
            self._delta(tool_calls=[{"index": index, "function": {"arguments": piece}}])


def _check_request(request):
    owed = []
    for message in request["messages"]:
        if message["role"] == "tool":
            require(owed and owed.pop(0) == message["tool_call_id"], "a result has no call")
            continue
        require(not owed, "a call has no result")
        owed = [call["id"] for call in message.get("tool_calls", ())]
        require(owed or message["content"].strip(), "a message is empty")
        for call in message.get("tool_calls", ()):
            require(isinstance(call["function"]["arguments"], str), "arguments must be text")
    require(request["messages"][-1]["role"] in ("user", "tool"), "it ends on the assistant")
    if wanted := request.get("response_format"):
        require(wanted["json_schema"].get("name"), "a schema needs a name")
        _check_strict(wanted["json_schema"]["schema"])


def _check_strict(schema):
    fields = schema.get("properties", {})
    if schema.get("type") == "object":
        require(schema.get("additionalProperties") is False, "an object must be closed")
        require(set(schema["required"]) == set(fields), "every field must be required")
    inner = [*fields.values(), *schema.get("$defs", {}).values(), *schema.get("anyOf", [])]
    for part in [*inner, *filter(None, [schema.get("items")])]:
        _check_strict(part)


@dataclass
class ChatStandIn(StandIn):
    plays: str = "openai"
    models: tuple = (MODEL,)
    #: What it claims to have read, in place of its own count.
    prompt_tokens: int = 0
    #: How many requests it refused for a habit of its own.
    objections: int = 0
    headers: object = None

    handler = _ChatHandler

    def __post_init__(self):
        super().__post_init__()
        self.env = {
            "BOARDROOM_PROVIDER": "openai",
            "OPENAI_BASE_URL": f"{self.url}/v1",
            "OPENAI_API_KEY": KEY,
            "BOARDROOM_MODEL": MODEL,
        }
