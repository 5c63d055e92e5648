"""Standard electrode positions."""

from typing import Any

from bbcore.base.errors import UsageError
from bbcore.recordings.channels import site


def scalp_info(names: list[str], sfreq: float = 1.0) -> Any:
    """MNE's description of these electrodes, placed by the 10-05 system."""
    import mne

    # MNE 1.13 renamed this montage.
    known = mne.channels.get_builtin_montages()
    montage = mne.channels.make_standard_montage("colin27_1005" if "colin27_1005" in known else "standard_1005")
    standard = {name.upper(): name for name in montage.ch_names}
    if strangers := [name for name in names if site(name) not in standard]:
        raise UsageError(f"No standard position is known for {', '.join(strangers)}. Leave them out, or rename them.")
    return mne.create_info([standard[site(name)] for name in names], sfreq, "eeg").set_montage(montage)
