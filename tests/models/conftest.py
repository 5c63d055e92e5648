import contextlib

import pytest
import pytest_asyncio

from bbcore.models.config import ModelSettings
from bbcore.models.litellm_client import LiteLLMClient
from bbcore.models.litellm_setup import load_litellm
from provider_formats import KEY
from provider_servers import ProviderServer
from scripted import in_order


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def connections():
    """litellm keeps its connections on the loop that it sees."""
    yield
    await load_litellm().close_litellm_async_clients()


@pytest.fixture
def provider(monkeypatch, connections):
    """Gives a server in that format with these replies, and our client of it."""
    monkeypatch.setenv("PROVIDER_KEY", KEY)
    with contextlib.ExitStack() as stack:

        def start(kind, *replies, **settings):
            server = stack.enter_context(ProviderServer(kind, in_order(*replies)))
            return server, LiteLLMClient(ModelSettings(**server.settings | settings))

        yield start
