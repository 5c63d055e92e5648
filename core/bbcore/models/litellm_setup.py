"""Importing litellm, which takes seconds, so that it is quiet and talks to the user's endpoints alone."""

import functools
import logging
import os
import warnings
from typing import Any

from bbcore.base.garbage import collection_paused


@functools.cache
def load_litellm() -> Any:
    # Otherwise the import fetches a price list, and reads whichever .env it finds first.
    os.environ.update(
        LITELLM_LOCAL_MODEL_COST_MAP="True", LITELLM_LOCAL_ANTHROPIC_BETA_HEADERS="True", LITELLM_MODE="PRODUCTION"
    )
    warnings.filterwarnings("ignore", "Items? .* using the `ReadOnly` qualifier")  # of litellm's own types
    with collection_paused():  # collecting would take a sixth of the import's time
        import litellm

    litellm.suppress_debug_info = True
    litellm.telemetry = False
    litellm.disable_hf_tokenizer_download = True
    # Its log lines can quote a request's headers, and a run keeps the runner's log.
    logging.getLogger("LiteLLM").disabled = True
    return litellm
