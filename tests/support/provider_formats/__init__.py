"""Each provider's own format, which rejects what the real one is documented to reject.

A script is a function from an `Asked` to the blocks of a turn: `Thinking`, text, and `Use` for a tool call.
Each format remembers the turns that it issued, so that it can tell whether their reasoning came back whole.
"""

from provider_formats.base import CUT, KEY, Rejected, Thinking, Use, cut_at_stops, require
from provider_formats.chat import VLLM, DeepSeek, OpenAIChat, OpenRouter, VLLMWithoutReasoningParser
from provider_formats.gemini import Gemini
from provider_formats.messages import Anthropic
from provider_formats.responses import OpenAIResponses

__all__ = [
    "CUT",
    "FORMATS",
    "KEY",
    "VLLM",
    "Anthropic",
    "DeepSeek",
    "Gemini",
    "OpenAIChat",
    "OpenAIResponses",
    "OpenRouter",
    "Rejected",
    "Thinking",
    "Use",
    "VLLMWithoutReasoningParser",
    "cut_at_stops",
    "require",
]

FORMATS = (Anthropic, OpenAIChat, OpenAIResponses, Gemini, OpenRouter, DeepSeek, VLLM, VLLMWithoutReasoningParser)
