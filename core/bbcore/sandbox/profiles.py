"""What each kind of session may read, and what its fork server has loaded."""

import importlib.metadata
import importlib.util
import site
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from bbcore.base import locations
from bbcore.base.records import Record

ProfileName = Literal["code", "tools", "trusted"]

SYSTEM_READABLE = """
    /lib /lib64 /usr/lib /usr/lib64 /usr/local/lib /etc/ld.so.cache /etc/localtime /etc/mime.types /usr/share/zoneinfo
    /usr/share/fonts /dev/urandom /dev/zero /proc/cpuinfo /proc/meminfo /proc/stat /sys/devices/system/cpu
    /sys/fs/cgroup /bin /usr/bin /usr/libexec /usr/include /etc/alternatives /etc/fonts /usr/share/fontconfig
    /etc/bash.bashrc
"""

_MALLOC = {"hugetlb": 1, "mmap_threshold": 32 * 2**20, "trim_threshold": 64 * 2**20}
"""Huge pages save a short attempt a fifth of its CPU time, and reusing its freed arrays a tenth.

glibc's own thresholds grow to these values too, but only after the first large arrays.
"""
SESSION_VARIABLES = {
    **{f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL", "NUMEXPR", "NUMBA")},
    "LANG": "C.UTF-8",
    "USER": "sandbox",
    "MPLBACKEND": "Agg",
    "PIP_NO_INDEX": "1",  # or pip would try the network again and again
    "PIP_DISABLE_PIP_VERSION_CHECK": "1",
    "JOBLIB_MULTIPROCESSING": "0",  # a cell has one core, so n_jobs=-1 is quickest in one process
    "MNE_USE_NUMBA": "false",  # or each attempt would spend a second compiling, to save milliseconds
    "GLIBC_TUNABLES": ":".join(f"glibc.malloc.{name}={value}" for name, value in _MALLOC.items()),
    "MALLOC_ARENA_MAX": "2",  # each further arena takes 64 MB of the address-space cap
}

TOOL_PACKAGES = ("toolbox", "recordings", "base")
"""The parts of the engine that the tools may read. A test checks that they import no other."""

# MNE loads its parts lazily, so each costly one is named.
_ANALYSIS_MODULES = (
    "numpy",
    "numpy.random",
    "scipy.signal",
    "scipy.stats",
    "scipy.integrate",
    "scipy.io",
    "pandas",
    "matplotlib.pyplot",
    "matplotlib.backends.backend_agg",
    "mne.io.edf.edf",
    "mne.io.fiff.raw",
    "mne.io.array",
    "mne.channels.channels",
    "mne.cov",
    "mne.epochs",
    "mne.filter",
    "mne.time_frequency.spectrum",
    "joblib",
    "multiprocessing.heap",
    "multiprocessing.shared_memory",
    "edfio",
    "pyedflib",
)
_WARM_UP = """
import os, edfio, mne, numpy, scipy.signal
wave = edfio.EdfSignal(numpy.sin(numpy.arange(400.0)), 100, label="Cz", physical_dimension="uV")
edfio.Edf([wave], annotations=[edfio.EdfAnnotation(0, 1, "start")]).write("warm-up.edf")
for _ in range(9):
    raw = mne.io.read_raw_edf("warm-up.edf", preload=True, verbose="error")
    scipy.signal.welch(raw.get_data(), 100)
os.remove("warm-up.edf")
with mne.use_log_level("error"):
    repr(raw.info), mne.events_from_annotations(raw)
    mne.make_fixed_length_epochs(raw.filter(4, 30).set_eeg_reference([]), 2).compute_psd()
"""
"""The first steps of most analyses, on a made-up wave, so that no fork repeats their lazy imports and compiling.

Filtering alone imports Numba. Python specialises a function after eight calls.
Nothing here may leave a file open or a setting changed.
"""


class Image(Record):
    """The container image in which a model's code runs."""

    name: str
    digest: str
    python: str


@dataclass(frozen=True)
class Profile:
    name: str
    preload: tuple[str, ...]
    import_paths: tuple[Path, ...]
    """Read and imported from, beside the environment's own libraries."""
    hidden: tuple[Path, ...]
    """Kept unreadable even where it lies among the libraries."""
    python: str = sys.executable
    image: Image | None = None
    warm_up: str = ""
    """Code that the fork server runs after its imports."""


def profile_named(
    name: ProfileName, private: Iterable[Path] = (), python: str | None = None, image: Image | None = None
) -> Profile:
    """Made on the machine that runs the sandbox, since it holds that machine's paths."""
    if name == "trusted":
        return trusted_profile()
    return tools_profile(private) if name == "tools" else code_profile(private, python, image)


def code_profile(private: Iterable[Path] = (), python: str | None = None, image: Image | None = None) -> Profile:
    """For a model's code: the scientific libraries and nothing of ours."""
    hidden = (locations.PACKAGE, *_outside_the_engine(), *_user_files(), *private)
    import_paths = () if python else _user_site()
    warm_up = _WARM_UP if sys.platform == "linux" else ""  # on macOS, libraries that have run may not survive a fork
    return Profile("code", _ANALYSIS_MODULES, import_paths, hidden, python or sys.executable, image, warm_up)


def tools_profile(private: Iterable[Path] = ()) -> Profile:
    """For BrainAgent's tools, whose arguments a model chooses: also the toolbox and the readers."""
    others = (p for p in locations.PACKAGE.iterdir() if p.is_dir() and p.name not in (*TOOL_PACKAGES, "__pycache__"))
    hidden = (*others, *_outside_the_engine(), *_user_files(), *private)
    import_paths = (*_user_site(), locations.PACKAGE.parent, *_plugin_folders())
    return Profile(
        "tools",
        (*_ANALYSIS_MODULES, "yasa", "bbcore.toolbox.inputs", "bbcore.toolbox.prepared"),
        import_paths,
        hidden,
    )


def trusted_profile() -> Profile:
    """For baselines, building references and decoding artifacts: also the engine, with the solutions' helpers."""
    jobs = ("bbcore.suite.build_job", "bbcore.checks.file_job")
    # MNE imports mne_bids whenever it checks a file's name.
    files = ("h5py", "mne_bids", "mne.io._read_raw", "mne.utils._numerics_numba")
    learners = ("sklearn.linear_model", "sklearn.ensemble", "sklearn.discriminant_analysis", "sklearn.pipeline")
    preload = (
        *_ANALYSIS_MODULES,
        *learners,
        *files,
        *jobs,
        *_modules_in("suite/kit"),
        *_modules_in("recordings/simulator"),
    )
    return Profile("trusted", preload, (*_user_site(), locations.PACKAGE.parent), _user_files())


def _modules_in(folder: str) -> list[str]:
    paths = sorted((locations.PACKAGE / folder).glob("[!_]*.py"))
    return [f"bbcore.{folder.replace('/', '.')}.{path.stem}" for path in paths]


def _outside_the_engine() -> tuple[Path, ...]:
    return locations.PACKAGE.parent / "bbtui", locations.shipped("tasks")


def _plugin_folders() -> Iterator[Path]:
    """Where packages that add tools are, since one that is installed in editable mode is not among the libraries."""
    for entry in importlib.metadata.entry_points(group="bbtui.tools"):
        spec = importlib.util.find_spec(entry.module.partition(".")[0])
        if spec and spec.origin:
            yield Path(spec.origin).parents[1 if spec.submodule_search_locations else 0]


def _user_site() -> tuple[Path, ...]:
    return (Path(site.getusersitepackages()),) if site.ENABLE_USER_SITE else ()


def _user_files() -> tuple[Path, ...]:
    # Named one by one, because either folder may also hold the virtual environment.
    in_home = (locations.home() / name for name in ("runs", ".env", "bbtui.yaml"))
    return (*in_home, *(locations.data() / name for name in ("instances", "files", "datasets")))
