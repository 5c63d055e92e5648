import contextlib
import gc
import os
import venv
from pathlib import Path

import pytest
from filelock import FileLock

import bbcore
import forking
import scheduling
from bbcore.base import locations
from bbcore.base.garbage import lasting_objects
from bbcore.runner.plan import demo_spec
from bbcore.runner.selection import select_instances
from bbcore.store.folder import run_names
from scripted import ScriptedServer

SHARED = Path(__file__).resolve().parents[2] / "shared"


def pytest_configure(config):
    os.environ.setdefault("DOCKER_HOST", "unix:///dev/null/absent")  # the tests use Docker only where this is set
    if not hasattr(config, "workerinput"):
        (stack := contextlib.ExitStack()).enter_context(forking.session())
        config.add_cleanup(stack.close)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    if hasattr(config, "workerinput"):
        scheduling.arrange(items)


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """The libraries are a million lasting objects, which the garbage collector need not walk again and again."""
    gc.set_threshold(20_000)
    with lasting_objects():
        return (yield)


@pytest.fixture(scope="session")
def data_folder(tmp_path_factory):
    """Shared by all the workers, so that each instance is built once."""
    base = tmp_path_factory.getbasetemp()
    return (base.parent if "PYTEST_XDIST_WORKER" in os.environ else base) / "data"


@pytest.fixture(scope="session", autouse=True)
def forked_processes():
    with pytest.MonkeyPatch.context() as patch:
        forking.install(patch.setattr)
        yield


@pytest.fixture
def other_fork_servers(monkeypatch):
    """They come from another interpreter than the usual ones, and so have another seed for the order of sets."""
    monkeypatch.setenv(forking.SET_VARIABLE, "other")


@pytest.fixture(autouse=True)
def home(tmp_path, data_folder):
    """A fresh BBTUI_HOME, with none of the developer's keys or endpoints, and no runner left behind."""
    environment = dict(os.environ)
    for name in environment:
        if name.endswith(("_API_KEY", "_API_BASE", "_BASE_URL", "_AUTH_TOKEN", "_MODEL")):
            del os.environ[name]
    folder = tmp_path / "home"
    folder.mkdir()
    os.environ.update(BBTUI_HOME=str(folder), BBTUI_DATA=str(data_folder))
    yield folder
    os.environ["BBTUI_HOME"] = str(folder)
    for name in run_names():
        if (locations.runs() / name / "runner.lock").exists() and (run := _live(name)):
            run.stop(now=True)
            run.wait(30)
    os.environ.clear()
    os.environ.update(environment)


def _live(name):
    try:
        run = bbcore.open_run(name)
    except bbcore.UsageError:
        return None
    return run if run.status in ("running", "paused") else None


@pytest.fixture
def server():
    with ScriptedServer() as scripted:
        yield scripted


@pytest.fixture(scope="session")
def bare_python():
    """An environment with no libraries. A run whose cells need none saves its fork server's imports with it."""
    folder = forking.bare_environment()
    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            venv.create(folder, symlinks=True)
    return str(folder)


@pytest.fixture(scope="session")
def recordings():
    if not (SHARED / "recordings").is_dir():
        pytest.skip("the real recordings are not at ../shared/recordings")
    return SHARED / "recordings"


@pytest.fixture(scope="session")
def official():
    if not (SHARED / "official").is_dir():
        pytest.skip("the test vectors and the sample tree are not at ../shared/official")
    return SHARED / "official"


@pytest.fixture(scope="session")
def demo(data_folder):
    """The finished demo run. Tests that change it work on a copy."""
    with pytest.MonkeyPatch.context() as patch, FileLock(data_folder.with_name("demo.lock")):
        patch.setenv("BBTUI_HOME", str(data_folder.with_name("demo")))
        patch.setenv("BBTUI_DATA", str(data_folder))
        run = bbcore.open_run("demo") if run_names() else bbcore.start_run(demo_spec())
        assert run.wait(300) == "finished"
    return run


@pytest.fixture(scope="session")
def first_instances(data_folder):
    """One instance of each guided task, by task. Under a lock, so that no two workers build them."""
    with pytest.MonkeyPatch.context() as patch, FileLock(data_folder.with_name("instances.lock")):
        patch.setenv("BBTUI_DATA", str(data_folder))
        return {one.task: one for one in select_instances(bbcore.RunSpec(tracks=["guided"], per_task=1))}
