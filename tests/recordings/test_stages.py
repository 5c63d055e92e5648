import subprocess
import sys

import pytest

from bbcore.recordings.stages import stage_named


@pytest.mark.parametrize(
    ("stage", "spellings"),
    [
        ("W", ["W", "wake", "Sleep stage W", "Wakefulness"]),
        ("N1", ["n1", "S1", "Stage 1", "NREM-1"]),
        ("N2", ["S2", "NREM2", "Stage 2 sleep", "N2 sleep", "stage II", "Sleep stage N2"]),
        ("N3", ["SWS", "S4", "Sleep stage 4", "slow-wave sleep"]),
        ("REM", ["R", "rem", "REM sleep", "Stage R"]),
        (None, ["2", "0", "?", "Movement time", "NREM", "light sleep", "sleep", "stage", ""]),
    ],
)
def test_each_spelling_gives_its_stage(stage, spellings):
    assert {stage_named(text) for text in spellings} == {stage}


def test_the_table_needs_no_scientific_library():
    code = "import sys, bbcore.recordings.stages; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
