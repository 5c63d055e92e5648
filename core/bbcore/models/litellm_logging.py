"""Sparing litellm the work on each call that nothing here reads. It takes up to a third of the call's CPU time."""

import uuid
from datetime import datetime
from typing import Any

from bbcore.models.litellm_setup import load_litellm


def unlogged(arguments: dict[str, Any], *, priced: bool) -> dict[str, Any]:
    """With these, `acompletion` builds no record for callbacks, and looks up the cost only if `priced`.

    The caller makes the logging object, as litellm's own proxy does, so nothing changes for other users of litellm.
    """
    utils, arguments = load_litellm().utils, arguments | {"litellm_call_id": str(uuid.uuid4())}
    log, arguments = utils.function_setup("acompletion", utils.Rules(), datetime.now(), **arguments)
    log.claim_async_success_log()  # only the first claim is granted
    if not priced:
        log.response_cost_calculator = lambda *_, **__: None
    return {**arguments, "litellm_logging_obj": log}
