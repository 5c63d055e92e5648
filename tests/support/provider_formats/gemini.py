"""Gemini's generateContent."""

import itertools
import json
import re

from provider_formats.base import KEY, Asked, Format, Thinking, Use, numbers, require, text_in


class Gemini(Format):
    model = "gemini/gemini-3.5-flash"
    path, base = "/v1beta/models/gemini-3.5-flash:generateContent", "/v1beta"

    def has_key(self, headers):
        return headers["x-goog-api-key"] == KEY

    def error(self, status, message):
        return {"error": {"code": status, "message": message, "status": "INVALID_ARGUMENT"}}

    def read(self, body):
        body = json.loads(re.sub(r'"(function|system)_(\w)', lambda m: f'"{m[1]}{m[2].upper()}', json.dumps(body)))
        config, texts = body["generationConfig"], []
        thinking = config.get("thinkingConfig", {})
        require(thinking.get("thinkingBudget") != 0, "Budget 0 is invalid. This model only works in thinking mode.")
        require(thinking.get("thinkingLevel", "low") in ("minimal", "low", "medium", "high"), "Invalid thinking level")
        for content, following in itertools.pairwise([*body["contents"], {"parts": []}]):
            parts = content["parts"]
            if calls := [part for part in parts if "functionCall" in part]:
                answers = [part for part in following["parts"] if "functionResponse" in part]
                require(len(answers) == len(calls), "The number of function response parts must equal that of calls")
                signature = calls[0].get("thoughtSignature")
                require(signature in self.issued, "Function call is missing a thought_signature")
                self.came_back(signature, [call["functionCall"]["name"] for call in calls], "Corrupted signature")
            if content.get("role") != "model":
                texts += [part.get("text") or self._result(part) for part in parts]
        tools = [tool["name"] for group in body.get("tools", ()) for tool in group["functionDeclarations"]]
        schema = next((value for key, value in config.items() if key.lower().endswith("schema")), None)
        turn = 1 + sum(content.get("role") == "model" for content in body["contents"])
        system = text_in(body.get("systemInstruction", {}).get("parts"))
        return Asked(system, texts, turn, tools, True, config.get("stop_sequences", []), schema)

    @staticmethod
    def _result(part):
        result = part.get("functionResponse", {}).get("response", {})
        return result["content"] if set(result) == {"content"} else json.dumps(result)

    def write(self, blocks, finish):
        parts = [
            {"text": block.text, "thought": True}
            if isinstance(block, Thinking)
            else {"functionCall": {"name": block.name, "args": block.arguments}}
            if isinstance(block, Use)
            else {"text": block}
            for block in blocks
        ]
        if calls := [part for part in parts if "functionCall" in part]:
            calls[0]["thoughtSignature"] = signature = f"c2lnbmVk{next(numbers):04}"
            self.issued[signature] = [call["functionCall"]["name"] for call in calls]
        candidate = {"content": {"role": "model", "parts": parts}, "finishReason": "MAX_TOKENS" if finish else "STOP"}
        usage = {"promptTokenCount": 100, "candidatesTokenCount": 2, "thoughtsTokenCount": 8, "totalTokenCount": 110}
        return {"candidates": [candidate], "usageMetadata": usage}
