"""OpenAI's Responses API."""

import itertools
import json

from provider_formats.base import Asked, Format, Thinking, Use, numbers, only, require, require_strict, text_in


class OpenAIResponses(Format):
    model = "openai/responses/gpt-5.4"
    path = "/v1/responses"

    def read(self, body):
        allowed = "model input instructions max_output_tokens reasoning tools text temperature include stream store"
        only(body, allowed, "the request")
        reasons, items = body.get("reasoning", {}).get("effort", "none") != "none", body["input"]
        require(not (reasons and "temperature" in body), "Unsupported parameter: 'temperature'")
        # The real one takes a missing or null `strict` as true, and then makes every argument required.
        require(all(tool.get("strict") is False for tool in body.get("tools", ())), "Every argument became required")
        if (form := body.get("text", {}).get("format", {})).get("strict"):
            require_strict(form["schema"])
        turns = [list(group) for ours, group in itertools.groupby(items, self._is_ours) if ours]
        for turn in turns:
            if calls := [item["call_id"] for item in turn if item["type"] == "function_call"]:
                self.came_back(calls[0], self._outline(turn), "A call was provided without its 'reasoning' item")
        texts = [text_in(item.get("content") or item.get("output")) for item in items if not self._is_ours(item)]
        tools = [tool["name"] for tool in body.get("tools", ())]
        system = body.get("instructions", "")
        if items[0].get("role") in ("system", "developer"):
            system = texts.pop(0)
        return Asked(system, texts, len(turns) + 1, tools, reasons, [], form.get("schema"))

    @staticmethod
    def _is_ours(item):
        return item["type"] in ("reasoning", "function_call") or item.get("role") == "assistant"

    @staticmethod
    def _outline(items):
        return [(item["type"], item.get("encrypted_content") or item.get("call_id")) for item in items]

    def write(self, blocks, finish):
        output = []
        for block, number in zip(blocks, numbers, strict=False):
            if isinstance(block, Thinking):
                summary = [{"type": "summary_text", "text": block.text}]
                item = {
                    "type": "reasoning",
                    "id": f"rs_{number}",
                    "summary": summary,
                    "encrypted_content": f"e{number}",
                }
            elif isinstance(block, Use):
                item = {"type": "function_call", "id": f"fc_{number}", "call_id": f"call_a{number}", "name": block.name}
                item |= {"arguments": json.dumps(block.arguments, separators=(",", ":")), "status": "completed"}
            else:
                part = block if isinstance(block, dict) else {"type": "output_text", "text": block, "annotations": []}
                item = {"type": "message", "id": f"msg_{number}", "role": "assistant", "status": "completed"}
                item["content"] = [part]
            output.append(item)
        reasoned = any(item["type"] == "reasoning" for item in output)
        if reasoned and (calls := [item["call_id"] for item in output if "call_id" in item]):
            self.issued[calls[0]] = self._outline(output)
        usage = {"input_tokens": 100, "output_tokens": 10, "total_tokens": 110}
        usage |= {"output_tokens_details": {"reasoning_tokens": 8 * reasoned}}
        state = {"status": "incomplete", "incomplete_details": {"reason": "max_output_tokens"}} if finish else {}
        head = {"id": "resp_1", "object": "response", "created_at": 1, "model": "gpt-5.4", "status": "completed"}
        return head | state | {"error": None, "output": output, "usage": usage}
