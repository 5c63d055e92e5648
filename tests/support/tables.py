"""Tables of cases, and small recordings for them."""

import csv
import datetime

import edfio
import numpy as np

NAME, BORN, RECORDED = "Doe_Jane", datetime.date(1961, 3, 4), datetime.date(2021, 5, 6)


def write_recording(path, hertz=10.0, seconds=4, notes=((1, None, "seizure"),), rate=100):
    """A sine wave at O1, under a header that says who it is of."""
    wave = 20 * np.sin(2 * np.pi * hertz * np.arange(seconds * rate) / rate)
    path.parent.mkdir(parents=True, exist_ok=True)
    edfio.Edf(
        [edfio.EdfSignal(wave, rate, label="O1", physical_dimension="uV", transducer_type="Ward 7 cap")],
        patient=edfio.Patient(code="MRN12345", name=NAME, birthdate=BORN),
        recording=edfio.Recording(startdate=RECORDED, investigator_technician_code="Dr_Roe"),
        starttime=datetime.time(22, 30),
        annotations=[edfio.EdfAnnotation(*note) for note in notes],
    ).write(path)
    return path


def write_table(path, *rows):
    """Each row is a dict. Its file is a.edf and its question `Q?`, unless it says otherwise."""
    rows = [{"file": "a.edf", "question": "Q?", "answer": ""} | row for row in rows]
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(dict.fromkeys(name for row in rows for name in row)))
        writer.writeheader()
        writer.writerows(rows)
    return path
