import pytest

import forking
from bbcore.sandbox import server


@pytest.fixture(scope="module", autouse=True)
def new_fork_servers():
    """How a fork server starts and ends is under test here, so none is forked from a parent."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(server, "_spawn", forking.new_server)
        yield
