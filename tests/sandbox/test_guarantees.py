"""The doctor's trial of each back end's guarantees."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from bbcore.api.doctor import checkup
from bbcore.base.errors import UsageError
from bbcore.sandbox.backends import CONFINING
from bbcore.sandbox.doctor import try_guarantees
from bbcore.sandbox.local import LocalLauncher
from bbcore.sandbox.profiles import code_profile
from sandboxes import WITHOUT_IMAGE, confining_only


def test_a_back_end_that_this_version_lacks_is_named():
    with pytest.raises(UsageError, match=r"no sandbox named 'later', only landlock, bubblewrap"):
        LocalLauncher(code_profile(), "later")
    with pytest.raises(UsageError, match="Did you mean 'landlock'"):
        checkup(backend="landlok")


@confining_only
def test_the_doctor_finds_that_every_guarantee_holds(backend, image, forked_servers):
    failed = [finding for finding in try_guarantees(backend, image=image) if not finding.holds]
    assert [one for one in failed if not (image and one.claim == "has the scientific libraries")] == []


def test_the_doctor_tells_a_sandbox_from_none(forked_servers):
    unconfined = [finding for finding in try_guarantees("none") if finding.claim.startswith("cannot")]
    # Only the import path, and not the kernel, keeps an editable install from being imported.
    assert {finding.claim for finding in unconfined if finding.holds} <= {"cannot import bbcore"}


@pytest.mark.skipif(os.geteuid() != 0, reason="the other tests already run as a user who is not root")
@pytest.mark.parametrize("backend", [name for name in WITHOUT_IMAGE if name in CONFINING], indirect=True)
def test_the_guarantees_hold_for_a_user_who_is_not_root(backend):
    done = subprocess.run(
        [sys.executable, (Path(__file__).parents[1] / "support/doctor_as_nobody.py"), backend],
        capture_output=True,
        text=True,
        timeout=200,
    )
    if done.returncode == 77:
        pytest.skip(done.stdout)
    assert done.returncode == 0, done.stdout + done.stderr
    uid, *findings = done.stdout.splitlines()
    assert uid == "65534"
    assert len(findings) > 20
    assert [line for line in findings if not line.startswith("True")] == []
