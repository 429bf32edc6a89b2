"""How each provider's API words a streamed reply and an error, and which requests it refuses.

`closing_events` follow the last piece of a reply's text or arguments.
"""

import json
import re
import struct
import zlib
from uuid import uuid4


def protocol_named(name):
    return next(protocol() for protocol in (OpenAI, LlamaCpp, Anthropic, Bedrock, Ollama) if protocol.name == name)


def flatten(content):
    """The text of a message in any protocol. A tool call reads `name({"argument": 1})`."""
    match content:
        case str():
            return content
        case list():
            return "\n".join(filter(None, map(flatten, content)))
        case {"name": name, "input": arguments} | {"name": name, "arguments": arguments}:
            return f"{name}({_json_text(arguments)})"
        case {"json": value}:
            return _json_text(value)
        case dict():
            return flatten([content.get(key) for key in _TEXT_HOLDERS])
    return ""


_TEXT_HOLDERS = ("text", "content", "tool_calls", "function", "toolUse", "toolResult")


def _json_text(value):
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _halves(text):
    return [part for part in (text[: len(text) // 2], text[len(text) // 2 :]) if part]


def _call_id(reply):
    return f"call_{uuid4().hex[:12]}" if reply.call_id is None else reply.call_id


def signature(messages):
    """Of reasoning that follows these messages."""
    return f"signed{zlib.crc32(flatten(messages).encode())}"


def _require_paired(calls, results):
    assert all(calls) and len(set(calls)) == len(calls), f"Tool calls need ids of their own: {calls}"
    assert calls == results, f"Each tool call needs one result: {calls} against {results}"


def _require_sound_blocks(messages, calls, results):
    """`calls` holds each call's id, name and arguments."""
    _require_paired([call_id for call_id, _, _ in calls], results)
    assert all(re.fullmatch(r"[\w-]{1,64}", name) and isinstance(arguments, dict) for _, name, arguments in calls)
    assert messages[0]["role"] == messages[-1]["role"] == "user"
    for message in messages:
        assert message["content"], "A message cannot be empty."
        assert all(block.get("text", "none").strip() for block in message["content"]), "A text block cannot be blank."
        assert not re.search("thinking|reasoningContent", str(message["content"][-1].keys())), (
            "Reasoning cannot be last."
        )


def _blocks_of(raw):
    return [block for message in raw["messages"] for block in message["content"]]


def _output_tokens(reply):
    return (
        len(
            (reply.text + "".join(name + _json_text(arguments) for name, arguments in reply.calls)).encode(
                errors="replace"
            )
        )
        // 4
    )


def _ending(reply):
    return reply.stop or ("tool_use" if reply.calls else "end_turn")


class OpenAI:
    name = "openai"
    content_type = "text/event-stream"
    closing_events = 3
    overflow = "This model's maximum context length is 8192 tokens. However, your messages resulted in 9000 tokens."

    def tools(self, raw):
        return [tool["function"] for tool in raw.get("tools") or []]

    def require_acceptable(self, raw):
        assert raw.get("tools") != [] or self.name != "openai", "vLLM and Azure refuse an empty list of tools."
        calls = [call["id"] for message in raw["messages"] for call in message.get("tool_calls", [])]
        _require_paired(calls, [message["tool_call_id"] for message in raw["messages"] if message["role"] == "tool"])

    def stream_error(self, status, message):
        return f"data: {json.dumps(self.error(status, message)[1])}\n\n".encode()

    def error(self, status, message):
        kind = "server_error" if status >= 500 else "invalid_request_error"
        code = {401: "invalid_api_key", 404: "model_not_found", 429: "rate_limit_exceeded"}.get(status)
        return {}, {"error": {"message": message, "type": kind, "param": None, "code": code}}

    def stream(self, reply, request):
        yield self._delta({"role": "assistant"})
        for part in _halves(reply.thinking):
            yield self._delta({"reasoning_content": part})
        for part in _halves(reply.text):
            yield self._delta({"content": part})
        for index, (name, arguments) in enumerate(reply.calls):
            call = {
                "index": index,
                "id": _call_id(reply),
                "type": "function",
                "function": {"name": name, "arguments": ""},
            }
            yield self._delta({"tool_calls": [call]})
            for part in _halves(_json_text(arguments)):
                yield self._delta({"tool_calls": [{"index": index, "function": {"arguments": part}}]})
        reasons = {"end_turn": "stop", "tool_use": "tool_calls", "max_tokens": "length", "refusal": "content_filter"}
        yield self._delta({}, reasons.get(_ending(reply), "stop"))
        usage = {
            "prompt_tokens": request.tokens,
            "completion_tokens": _output_tokens(reply),
            "total_tokens": request.tokens + _output_tokens(reply),
            "prompt_tokens_details": {"cached_tokens": min(reply.cache_read, request.tokens)},
        }
        yield self._chunk(choices=[], usage=usage)
        yield b"data: [DONE]\n\n"

    def _delta(self, delta, finish_reason=None):
        return self._chunk(choices=[{"index": 0, "delta": delta, "finish_reason": finish_reason}])

    def _chunk(self, **fields):
        chunk = {"id": "chatcmpl-1", "object": "chat.completion.chunk", "created": 0, "model": "test", **fields}
        return f"data: {json.dumps(chunk)}\n\n".encode()


class LlamaCpp(OpenAI):
    name = "llamacpp"
    overflow = "request (10709 tokens) exceeds the available context size (8192 tokens), try increasing it"

    def error(self, status, message):
        details = {"type": "server_error" if status >= 500 else "invalid_request_error"}
        if message == self.overflow:
            details = {"type": "exceed_context_size_error", "n_prompt_tokens": 10709, "n_ctx": 8192}
        return {}, {"error": {"code": status, "message": message, **details}}


class Anthropic:
    name = "anthropic"
    content_type = OpenAI.content_type
    closing_events = 3
    overflow = "prompt is too long: 210000 tokens > 200000 maximum"

    def tools(self, raw):
        return raw.get("tools") or []

    def require_acceptable(self, raw):
        calls = [(use["id"], use["name"], use["input"]) for use in _blocks_of(raw) if use["type"] == "tool_use"]
        results = [block["tool_use_id"] for block in _blocks_of(raw) if block["type"] == "tool_result"]
        _require_sound_blocks(raw["messages"], calls, results)

    def stream_error(self, status, message):
        return self._event("error", error=self.error(status, message)[1]["error"])

    def error(self, status, message):
        kinds = {400: "invalid_request", 401: "authentication", 404: "not_found", 429: "rate_limit", 529: "overloaded"}
        return {}, {"type": "error", "error": {"type": f"{kinds.get(status, 'api')}_error", "message": message}}

    def stream(self, reply, request):
        cached = min(reply.cache_read, request.tokens)
        usage = {"input_tokens": request.tokens - cached, "cache_read_input_tokens": cached, "output_tokens": 0}
        message = {"id": "msg_1", "type": "message", "role": "assistant", "model": "test", "content": []}
        yield self._event("message_start", message={**message, "usage": usage})
        for index, (block, deltas) in enumerate(self._blocks(reply, signature(request.raw["messages"]))):
            yield self._event("content_block_start", index=index, content_block=block)
            yield from (self._event("content_block_delta", index=index, delta=delta) for delta in deltas)
            yield self._event("content_block_stop", index=index)
        ending = {"stop_reason": _ending(reply), "stop_sequence": None}
        yield self._event("message_delta", delta=ending, usage={"output_tokens": _output_tokens(reply)})
        yield self._event("message_stop")

    def _blocks(self, reply, signed):
        if reply.thinking:
            thought = {"type": "thinking_delta", "thinking": reply.thinking}
            yield {"type": "thinking", "thinking": ""}, [thought, {"type": "signature_delta", "signature": signed}]
        if reply.text:
            yield {"type": "text", "text": ""}, [{"type": "text_delta", "text": part} for part in _halves(reply.text)]
        for name, arguments in reply.calls:
            deltas = [{"type": "input_json_delta", "partial_json": part} for part in _halves(_json_text(arguments))]
            yield {"type": "tool_use", "id": _call_id(reply), "name": name, "input": {}}, deltas

    def _event(self, kind, **fields):
        return f"event: {kind}\ndata: {json.dumps({'type': kind, **fields})}\n\n".encode()


class Bedrock:
    name = "bedrock"
    content_type = "application/vnd.amazon.eventstream"
    closing_events = 3
    overflow = "Input is too long for requested model."

    def tools(self, raw):
        return [tool["toolSpec"] for tool in raw.get("toolConfig", {}).get("tools", []) if "toolSpec" in tool]

    def require_acceptable(self, raw):
        uses = [block["toolUse"] for block in _blocks_of(raw) if "toolUse" in block]
        results = [block["toolResult"]["toolUseId"] for block in _blocks_of(raw) if "toolResult" in block]
        _require_sound_blocks(raw["messages"], [(use["toolUseId"], use["name"], use["input"]) for use in uses], results)

    def stream_error(self, status, message):
        kind = {400: "validation", 429: "throttling", 529: "serviceUnavailable"}.get(status, "modelStreamError")
        return self._frame({":exception-type": f"{kind}Exception", ":message-type": "exception"}, {"message": message})

    def error(self, status, message):
        kinds = {400: "Validation", 401: "UnrecognizedClient", 403: "AccessDenied", 404: "ResourceNotFound"}
        kinds |= {429: "Throttling", 503: "ServiceUnavailable"}
        return {"x-amzn-ErrorType": f"{kinds.get(status, 'InternalServer')}Exception"}, {"message": message}

    def stream(self, reply, request):
        yield self._event("messageStart", role="assistant")
        for index, (start, deltas) in enumerate(self._blocks(reply, signature(request.raw["messages"]))):
            if start:
                yield self._event("contentBlockStart", contentBlockIndex=index, start=start)
            yield from (self._event("contentBlockDelta", contentBlockIndex=index, delta=delta) for delta in deltas)
            yield self._event("contentBlockStop", contentBlockIndex=index)
        reasons = {"refusal": "content_filtered", "schema_enforcement_failed": "malformed_tool_use"}
        yield self._event("messageStop", stopReason=reasons.get(_ending(reply), _ending(reply)))
        cached, output = min(reply.cache_read, request.tokens), _output_tokens(reply)
        usage = {"inputTokens": request.tokens - cached, "outputTokens": output, "totalTokens": request.tokens + output}
        yield self._event("metadata", usage={**usage, "cacheReadInputTokens": cached}, metrics={"latencyMs": 1})

    def _blocks(self, reply, signed):
        if reply.thinking:
            yield None, [{"reasoningContent": {"text": reply.thinking}}, {"reasoningContent": {"signature": signed}}]
        if reply.text:
            yield None, [{"text": part} for part in _halves(reply.text)]
        for name, arguments in reply.calls:
            deltas = [{"toolUse": {"input": part}} for part in _halves(_json_text(arguments))]
            yield {"toolUse": {"toolUseId": _call_id(reply), "name": name}}, deltas

    def _event(self, kind, **fields):
        return self._frame({":event-type": kind, ":message-type": "event"}, fields)

    def _frame(self, labels, fields):
        """One frame of AWS's event stream: two lengths, a checksum, string headers (type 7), payload, a checksum."""
        labels = {**labels, ":content-type": "application/json"}
        headers = b"".join(
            bytes([len(name)]) + name.encode() + struct.pack(">BH", 7, len(value)) + value.encode()
            for name, value in labels.items()
        )
        payload = json.dumps(fields).encode()
        lengths = struct.pack(">II", 16 + len(headers) + len(payload), len(headers))
        frame = lengths + struct.pack(">I", zlib.crc32(lengths)) + headers + payload
        return frame + struct.pack(">I", zlib.crc32(frame))


class Ollama(OpenAI):
    name = "ollama"
    content_type = "application/x-ndjson"
    closing_events = 1
    overflow = "the input length exceeds the context length"

    def require_acceptable(self, raw):
        """Its calls have no ids."""
        calls = [call["function"] for message in raw["messages"] for call in message.get("tool_calls", [])]
        assert all(isinstance(call["arguments"], dict) for call in calls)

    def stream_error(self, status, message):
        return json.dumps({"error": message}).encode() + b"\n"

    def error(self, status, message):
        return {}, {"error": message}

    def stream(self, reply, request):
        for part in _halves(reply.thinking):
            yield self._line({"thinking": part})
        for part in _halves(reply.text):
            yield self._line({"content": part})
        for name, arguments in reply.calls:
            yield self._call(name, _json_text(arguments))
        reason = "length" if reply.stop == "max_tokens" else "stop"
        yield self._line(
            {}, done=True, done_reason=reason, prompt_eval_count=request.tokens, eval_count=_output_tokens(reply)
        )

    def _call(self, name, arguments):
        """Ollama parses the arguments itself, and ends the stream with an error if it cannot."""
        try:
            return self._line({"tool_calls": [{"function": {"name": name, "arguments": json.loads(arguments)}}]})
        except ValueError:
            return self.stream_error(500, f"error parsing tool call: raw='{arguments}'")

    def _line(self, message, **fields):
        line = {"model": "test", "message": {"role": "assistant", "content": "", **message}, "done": False, **fields}
        return json.dumps(line).encode() + b"\n"
