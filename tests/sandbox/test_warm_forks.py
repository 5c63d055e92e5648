"""What the fork server does ahead of its sessions, and what an idle session gives back."""

import asyncio
import sys

import psutil
import pytest
import pytest_asyncio

import forking
from bbcore.sandbox import server
from bbcore.sandbox.backends import obstacle
from bbcore.sandbox.local import LocalLauncher
from bbcore.sandbox.profiles import code_profile

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="needs Linux"),
    pytest.mark.asyncio(loop_scope="module"),
]


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def warm(new_fork_servers):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(server, "_spawn", forking.forked_server)
        backend = "none" if obstacle("landlock") else "landlock"
        async with LocalLauncher(code_profile(), backend) as launcher, launcher.sandbox() as box:
            yield box


async def test_a_first_analysis_imports_nothing_and_is_as_talkative_as_ever(warm):
    code = """
import sys, mne, numpy
before = set(sys.modules)
raw = mne.io.RawArray(numpy.random.randn(2, 1000), mne.create_info(2, 100, "eeg"))
mne.make_fixed_length_epochs(raw.filter(1, 30).set_eeg_reference(), 2).compute_psd()
set(sys.modules) - before
"""
    result = await warm.run(code, 60)
    assert "Setting up band-pass filter from 1 - 30 Hz" in result.output
    assert result.output.endswith("\nset()\n")


async def test_printing_a_table_does_not_import_ipython(warm):
    result = await warm.run("import pandas, sys\nprint(pandas.DataFrame({'a': [1]}))\n'IPython' in sys.modules", 60)
    assert result.output == "   a\n0  1\nFalse\n"


async def test_numba_caches_in_the_sessions_own_folder_though_the_server_imported_it(warm):
    code = "import numba\n@numba.njit(cache=True)\ndef twice(x): return 2 * x\ntwice(21)"
    assert (await warm.run(code, 120)).output == "42\n"
    assert list(warm.workspace.with_name("tmp").rglob("*twice*.nbi"))


async def test_an_idle_session_gives_back_its_freed_arrays_and_keeps_the_others(warm):
    code = """
import numpy, os
kept, freed = numpy.ones(2**20), [numpy.ones(2**20) for _ in range(6)]
resident = int(open("/proc/self/statm").read().split()[1]) * os.sysconf("SC_PAGESIZE")
del freed
resident
"""
    busy, session = int((await warm.run(code, 60)).output), psutil.Process((await warm.start()).pid)
    async with asyncio.timeout(60):
        while session.memory_info().rss > busy - 32 * 2**20:
            await asyncio.sleep(0.05)
    assert (await warm.run("int(kept.sum())", 60)).output == f"{2**20}\n"
