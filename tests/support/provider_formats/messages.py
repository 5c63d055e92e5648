"""Anthropic's Messages API."""

import itertools
import json

from provider_formats.base import KEY, Asked, Format, Thinking, Use, numbers, only, require, text_in


class Anthropic(Format):
    model = "anthropic/claude-sonnet-4-6"
    path, base = "/v1/messages", ""

    def has_key(self, headers):
        return headers["x-api-key"] == KEY

    def error(self, status, message):
        return {"type": "error", "error": {"type": "invalid_request_error", "message": message}}

    def read(self, body):
        thinking = body.get("thinking", {"type": "disabled"})
        reasons, texts = thinking["type"] != "disabled", []
        require(not reasons or body.get("temperature", 1) == 1, "`temperature` may only be set to 1 when thinking")
        require(thinking.get("budget_tokens", 0) < body["max_tokens"], "`max_tokens` must be greater than the budget")
        require(not (reasons and body.get("tool_choice", {}).get("type") in ("any", "tool")), "tool_choice forces use")
        require(json.dumps(body).count('"cache_control":') <= 4, "A maximum of 4 blocks with cache_control")
        for message, following in itertools.pairwise([*body["messages"], {"role": "", "content": []}]):
            blocks = message["content"]
            only(message, "role content", "messages")
            require(message["role"] != following["role"], "messages: roles must alternate")
            require(all(b.get("text", "-").strip() for b in blocks), "text content blocks must be non-empty")
            if uses := [block["id"] for block in blocks if block["type"] == "tool_use"]:
                results = [block.get("tool_use_id") for block in following["content"]]
                require(results[: len(uses)] == uses, "`tool_use` ids were found without `tool_result` blocks")
                self.came_back(uses[0], blocks, "`thinking` blocks in the latest assistant message cannot be modified")
            if message["role"] == "user":
                texts += [block.get("text") or text_in(block.get("content")) for block in blocks]
        form = body.get("output_config", {}).get("format") or body.get("output_format") or {}
        turn, tools = (len(body["messages"]) + 1) // 2, [tool["name"] for tool in body.get("tools", ())]
        return Asked(
            text_in(body.get("system")), texts, turn, tools, reasons, body.get("stop_sequences", []), form.get("schema")
        )

    def write(self, blocks, finish):
        content = [
            {"type": "thinking", "thinking": block.text, "signature": f"signed{next(numbers)}"}
            if isinstance(block, Thinking)
            else {"type": "tool_use", "id": f"toolu_{next(numbers)}", "name": block.name, "input": block.arguments}
            if isinstance(block, Use)
            else {"type": "text", "text": block}
            for block in blocks
        ]
        uses = [block["id"] for block in content if block["type"] == "tool_use"]
        if uses and any(isinstance(block, Thinking) for block in blocks):
            self.issued[uses[0]] = content
        stop = "max_tokens" if finish else "tool_use" if uses else "end_turn"
        usage = {"input_tokens": 100, "output_tokens": 10}
        message = {"id": "1", "type": "message", "role": "assistant", "model": "claude-sonnet-4-6"}
        return message | {"content": content, "stop_reason": stop, "usage": usage}
