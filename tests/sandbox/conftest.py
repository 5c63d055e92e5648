import functools
import os
import shutil
from dataclasses import replace

import pytest
import pytest_asyncio

import forking
import images
from bbcore.sandbox import server
from bbcore.sandbox.backends import BACKENDS, CONTAINERS, obstacle
from bbcore.sandbox.images import examine_image
from bbcore.sandbox.local import LocalLauncher
from bbcore.sandbox.profiles import Profile, code_profile

_examined = functools.cache(examine_image)


@pytest.fixture(scope="module", autouse=True)
def new_fork_servers():
    """How a fork server starts and ends is under test here, so by default none is forked from a parent."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(server, "_spawn", forking.new_server)
        yield


@pytest.fixture
def forked_servers(monkeypatch):
    """For a test of what sessions may do, which needs the libraries and not their import."""
    monkeypatch.setattr(server, "_spawn", forking.forked_server)


@pytest.fixture(scope="module", params=BACKENDS)
def backend(request, data_folder):
    with pytest.MonkeyPatch.context() as patch:
        if request.param == "podman":
            patch.setenv("PATH", str(images.own_podman(data_folder.with_name("images"))), prepend=os.pathsep)
        if why := obstacle(request.param):
            pytest.skip(why)
        yield request.param


@pytest.fixture(scope="module")
def image(backend, data_folder):
    """It has IPython, and the analysis packages only with BBTUI_THOROUGH=1. None for a back end that needs none."""
    if backend not in CONTAINERS:
        return None
    return _examined(backend, images.name_for(backend, data_folder.with_name("images")))[0]


@pytest.fixture(scope="module")
def bare(image):
    """A profile with no libraries to import."""
    return Profile("bare", (), (), (), image=image)


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def launcher(data_folder, backend, image):
    """The profile of a model's code, but with numpy alone imported ahead."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BBTUI_DATA", str(data_folder))
        patch.setenv("DECOY_API_KEY", "decoy")
        profile = replace(code_profile(image=image), preload=("numpy.random",), warm_up="")
        async with LocalLauncher(profile, backend) as launcher:
            await launcher.server.new_folder()
            yield launcher


@pytest.fixture(scope="module")
def decoys(tmp_path_factory, backend):
    folder = tmp_path_factory.mktemp("decoys")
    for name in ("given.txt", "secret.txt"):
        (folder / name).write_text(name)
    return folder


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def shared_sandbox(launcher, decoys):
    async with launcher.sandbox(inputs={"given.txt": decoys / "given.txt"}) as sandbox:
        yield sandbox


@pytest_asyncio.fixture(loop_scope="module")
async def box(shared_sandbox, decoys):
    """A container takes a second to start, so a file's tests share one process for as long as it lives."""
    await shared_sandbox.start(bare=True)
    shutil.rmtree(shared_sandbox.workspace / "file_check")
    (shared_sandbox.workspace / "file_check").mkdir()
    names = (str(decoys), os.getpid(), str(shared_sandbox.workspace.parent))
    await shared_sandbox.run(f"import ctypes, fcntl, os, resource, socket\ndecoys, runner, root = {names}", 30)
    return shared_sandbox
