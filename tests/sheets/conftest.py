import pytest

from tables import write_recording


@pytest.fixture
def lab(tmp_path):
    """A folder with a.edf to d.edf, which peak at 8 to 11 Hz."""
    for hertz, name in enumerate("abcd", 8):
        write_recording(tmp_path / "lab" / f"{name}.edf", hertz)
    return tmp_path / "lab"
