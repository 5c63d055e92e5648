"""Reading PhysioNet's WFDB records and annotations."""

import re
from functools import partial
from pathlib import Path

import numpy as np

from bbcore.base.errors import UsageError
from bbcore.recordings.traces import Annotation, Traces, make_channel


def read_wfdb(path: Path) -> Traces:
    import wfdb

    record = wfdb.rdrecord(str(path.with_suffix("")), smooth_frames=False)
    described = zip(record.sig_name, record.units, record.samps_per_frame, record.e_p_signal, strict=True)
    lead = partial(re.fullmatch, r"(ML)?I{1,3}|AV[RLF]|V\d?|MCL\d", flags=re.IGNORECASE)
    return Traces(
        [
            make_channel(name, unit or "", record.fs * per_frame, samples, "ecg" if lead(name) else "")
            for name, unit, per_frame, samples in described
        ]
    )


def read_wfdb_annotations(path: Path) -> list[Annotation]:
    """An annotation file such as `a01.qrs`, whose clock its record's header gives."""
    import wfdb

    notes = wfdb.rdann(str(path.with_suffix("")), path.suffix[1:])
    if not notes.fs:
        raise UsageError(f"{path.name} has no sampling rate. Put its .hea file beside it.")
    labels = [text.strip("\0 ") or symbol for text, symbol in zip(notes.aux_note, notes.symbol, strict=True)]
    onsets = np.asarray(notes.sample) / notes.fs
    return [Annotation(float(onset), 0.0, label) for onset, label in zip(onsets, labels, strict=True)]
