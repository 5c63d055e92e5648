"""OpenAI's Chat Completions, and the providers that vary it."""

import json

from provider_formats.base import Asked, Format, Thinking, Use, numbers, only, require, require_strict, text_in


class OpenAIChat(Format):
    model = "openai/gpt-5.2"
    message_keys = "role content tool_calls tool_call_id name refusal"

    def read(self, body):
        messages, form = body["messages"], body.get("response_format", {})
        owed = []
        for message in messages:
            only(message, self.message_keys, "messages")
            if message["role"] == "tool":
                require(message["tool_call_id"] in owed, "A tool message must answer a tool call")
                owed.remove(message["tool_call_id"])
                continue
            require(not owed, "An assistant message with 'tool_calls' must be followed by tool messages")
            for call in message.get("tool_calls") or ():
                only(call, "id type function", "tool_calls")
                json.loads(call["function"]["arguments"])
                owed.append(call["id"])
            if owed:
                self.check_turn(owed[0], message)
        if form.get("type") == "json_object":
            require("json" in json.dumps(messages).lower(), "'messages' must contain the word 'json'")
        self.check(body)
        return Asked(
            text_in(messages[0]["content"]) if messages[0]["role"] in ("system", "developer") else "",
            [text_in(message["content"]) for message in messages if message["role"] in ("user", "tool")],
            1 + sum(message["role"] == "assistant" for message in messages),
            [tool["function"]["name"] for tool in body.get("tools", ())],
            self.reasons(body),
            body.get("stop", []),
            form.get("json_schema", {}).get("schema"),
        )

    def reasons(self, body):
        return body.get("reasoning_effort", "none") != "none"

    def check(self, body):
        require("max_tokens" not in body, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.")
        require("stop" not in body, "Unsupported parameter: 'stop' is not supported with this model.")
        require(not self.reasons(body) or body.get("temperature", 1) == 1, "Unsupported value: 'temperature'")
        if (schema := body.get("response_format", {}).get("json_schema", {})).get("strict"):
            require_strict(schema["schema"])

    def check_turn(self, call_id, message):
        pass

    def reasoning_keys(self, thoughts):
        return {}

    def write(self, blocks, finish):
        thoughts = [block.text for block in blocks if isinstance(block, Thinking)]
        calls = [
            {
                "id": f"call_{next(numbers)}",
                "type": "function",
                "function": {"name": use.name, "arguments": json.dumps(use.arguments, separators=(",", ":"))},
            }
            for use in blocks
            if isinstance(use, Use)
        ]
        reasoning = self.reasoning_keys(thoughts) if thoughts else {}
        message = {"role": "assistant", "content": "".join(b for b in blocks if isinstance(b, str)) or None}
        if calls:
            message["tool_calls"], self.issued[calls[0]["id"]] = calls, reasoning
        usage = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}
        usage |= {"completion_tokens_details": {"reasoning_tokens": 8 if thoughts else 0}}
        finish = "length" if finish else "tool_calls" if calls else "stop"
        choice = {"index": 0, "message": message | reasoning, "finish_reason": finish}
        return {"id": "1", "object": "chat.completion", "created": 1, "choices": [choice], "usage": usage}


class DeepSeek(OpenAIChat):
    model = "deepseek/deepseek-v4-flash"
    message_keys = OpenAIChat.message_keys + " reasoning_content prefix"

    def reasons(self, body):
        return body.get("thinking", {}).get("type") != "disabled"

    def check(self, body):
        kind = body.get("response_format", {}).get("type")
        require(kind != "json_schema", "This response_format type is unavailable now")

    def check_turn(self, call_id, message):
        found = {"reasoning_content": message.get("reasoning_content")}
        self.came_back(call_id, found, "The reasoning_content in the thinking mode must be passed back to the API.")

    def reasoning_keys(self, thoughts):
        return {"reasoning_content": "\n".join(thoughts)}


class VLLM(OpenAIChat):
    model = "hosted_vllm/Qwen/Qwen3-32B"
    message_keys = OpenAIChat.message_keys + " reasoning"
    context = 24_000

    def error(self, status, message):
        return {"error": {"message": message, "type": "BadRequestError", "param": None, "code": status}}

    def check(self, body):
        prompt, room = len(json.dumps(body)) // 4, body.get("max_tokens", 0)
        require(
            prompt + room <= self.context,
            f"'max_tokens' or 'max_completion_tokens' is too large: {room}. This model's maximum context length is "
            f"{self.context} tokens and your request has {prompt} input tokens ({room} > {self.context} - {prompt}).",
        )

    def check_turn(self, call_id, message):
        self.came_back(call_id, {"reasoning": message.get("reasoning")}, "The reasoning did not come back")

    def reasoning_keys(self, thoughts):
        return {"reasoning": "\n".join(thoughts)}


class VLLMWithoutReasoningParser(VLLM):
    """The chat template opens the reasoning, so the content has only the closing tag."""

    def check_turn(self, call_id, message):
        self.came_back(call_id, message.get("content"), "The reasoning did not come back")

    def write(self, blocks, finish):
        thoughts = "\n".join(block.text for block in blocks if isinstance(block, Thinking))
        rest = [block for block in blocks if not isinstance(block, Thinking)]
        body = super().write([thoughts + "\n</think>\n\n" * bool(rest), *rest] if thoughts else rest, finish)
        if thoughts and (calls := (message := body["choices"][0]["message"]).get("tool_calls")):
            self.issued[calls[0]["id"]] = message["content"]
        return body


class OpenRouter(OpenAIChat):
    model = "openrouter/google/unlisted-model"
    path, base = "/api/v1/chat/completions", "/api/v1"
    message_keys = OpenAIChat.message_keys + " reasoning reasoning_details"

    def error(self, status, message):
        return {"error": {"code": status, "message": "Provider returned error", "metadata": {"raw": message}}}

    def check(self, body):
        pass

    def check_turn(self, call_id, message):
        found = {key: message.get(key) for key in ("reasoning", "reasoning_details")}
        self.came_back(call_id, found, "Function call is missing a thought_signature in functionCall parts.")

    def reasoning_keys(self, thoughts):
        details = [{"type": "reasoning.text", "text": text, "index": n} for n, text in enumerate(thoughts)]
        signed = {"type": "reasoning.encrypted", "data": f"signed{next(numbers)}", "format": "google-gemini-v1"}
        return {"reasoning": "\n".join(thoughts), "reasoning_details": [*details, signed]}

    def write(self, blocks, finish):
        body = super().write(blocks, finish)
        return body | {"usage": body["usage"] | {"cost": 0.25, "is_byok": False}}
