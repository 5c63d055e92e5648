"""Writing recordings byte by byte, so that a test can give them any trait that a real one has."""

import struct
from dataclasses import dataclass

import numpy as np

from bbcore.recordings.datasets.inspection import inspect_file
from bbcore.recordings.readers.options import ReadingOptions

SINE_SD = 50 / np.sqrt(2)


def sine(seconds=20, rate=100):
    """10 Hz and 50 µV about a mean of 10 µV."""
    return 10 + 50 * np.sin(2 * np.pi * 10 * np.arange(round(seconds * rate)) / rate)


def inspect(path, **options):
    return inspect_file(path, ReadingOptions(**options))


def column(found, key):
    return {channel["name"]: channel[key] for channel in found["channels"]}


def pulses(events, rest=0, seconds=20, rate=100, width=5):
    levels = np.full(seconds * rate, rest)
    for onset, code in events:
        levels[round(onset * rate) : round(onset * rate) + width] = code
    return levels


@dataclass
class Signal:
    label: str
    digital: np.ndarray
    unit: str = "uV"
    ranges: tuple = ("-3276.8", "3276.7", "-32768", "32767")


def eeg(label="C3", samples=None, **fields):
    return Signal(label, np.round((sine() if samples is None else samples) * 10), **fields)


def write_edf(path, signals, records=20, *, bdf=False, notes=None, onsets=None, padding=" ", **header):
    """`notes` are (onset, duration, text), and `onsets` are those of the records. `header` replaces its fields."""
    width, kind = 3 if bdf else 2, "BDF" if bdf else "EDF"
    rows = [
        np.asarray(one.digital).astype("<i4").view(np.uint8).reshape(-1, 4)[:, :width].reshape(records, -1)
        for one in signals
    ]
    fields = {"date": "02.03.21", "time": "22.00.00", "count": records, "duration": 1, "reserved": ""} | header
    if notes is not None or onsets is not None:
        step = float(str(fields["duration"]).replace(",", "."))
        texts = [f"+{at:.6f}\x14\x14\0".encode() for at in onsets or np.arange(records) * step]
        for number, (onset, length, text) in enumerate(notes or ()):
            label = text if isinstance(text, bytes) else text.encode()
            timing = f"+{onset}" + (f"\x15{length}" if length else "")
            texts[number % records] += timing.encode() + b"\x14" + label + b"\x14\0"
        size = (max(map(len, texts)) // width + 1) * width
        rows.append(np.frombuffer(b"".join(text.ljust(size, b"\0") for text in texts), np.uint8).reshape(records, -1))
        signals = [*signals, Signal(f"{kind} Annotations", None, "", ("-1", "1", "-32768", "32767"))]
        fields["reserved"] = fields["reserved"] or f"{kind}+{'D' if onsets else 'C'}"

    def padded(size, values):
        return "".join(str(value).ljust(size, padding)[:size] for value in values)

    head = ("\xffBIOSEMI" if bdf else "0       ") + padded(80, ["X X X X", fields.get("recording", "")])
    head += padded(8, [fields["date"], fields["time"], 256 * (len(signals) + 1)]) + padded(44, [fields["reserved"]])
    head += padded(8, [fields["count"], fields["duration"]]) + padded(4, [len(signals)])
    head += padded(16, [one.label for one in signals]) + " " * 80 * len(signals) + padded(8, [s.unit for s in signals])
    head += "".join(padded(8, [one.ranges[at] for one in signals]) for at in range(4)) + " " * 80 * len(signals)
    head += padded(8, [part.shape[1] // width for part in rows]) + " " * 32 * len(signals)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(head.encode("latin-1") + np.hstack(rows).tobytes())
    return path


def write_brainvision(path, stored, channels, markers=(), *, stem=None, encoding="utf-8", newline="\n", **settings):
    """`stored` is channels by samples, `channels` are the header's entries, and `stem` is the name that it gives."""
    stem, binary = stem or path.stem, {"int16": "INT_16", "int32": "INT_32", "float32": "IEEE_FLOAT_32"}
    common = {"Codepage": "UTF-8" if "utf" in encoding else "ANSI", "DataFile": f"{stem}.eeg"}
    settings = {"DataOrientation": "MULTIPLEXED", "SamplingInterval": 10000} | settings
    settings = (
        common | {"MarkerFile": f"{stem}.vmrk", "DataFormat": "BINARY", "NumberOfChannels": len(stored)} | settings
    )

    def write(file, title, sections):
        lines = [f"Brain Vision Data Exchange {title} Version 1.0"]
        for name, entries in sections.items():
            lines += ["", f"[{name} Infos]", *(f"{key}={value}" for key, value in entries.items() if value is not None)]
        file.write_bytes(newline.join([*lines, ""]).encode(encoding))

    listed = {f"Ch{number}": entry for number, entry in enumerate(channels, 1)}
    write(
        path,
        "Header File",
        {"Common": settings, "Binary": {"BinaryFormat": binary[stored.dtype.name]}, "Channel": listed},
    )
    marks = {f"Mk{number}": marker for number, marker in enumerate(markers, 1)}
    write(path.with_suffix(".vmrk"), "Marker File,", {"Common": common, "Marker": marks})
    (stored.T if settings["DataOrientation"] == "MULTIPLEXED" else stored).tofile(path.with_suffix(".eeg"))
    return path


def write_neuroscan(path, counts, stated, microvolts=0.1, events=(), spare=0):
    """`counts` is samples by channels, and `stated` is how many samples the header claims."""
    channels, setup = counts.shape[1], bytearray(900)
    first, data = 900 + 75 * channels, counts.tobytes() + bytes(spare)
    for place, layout, value in (
        (370, "<H", channels),
        (376, "<H", 100),
        (864, "<i", stated),
        (886, "<i", first + len(data)),
    ):
        struct.pack_into(layout, setup, place, value)
    for number in range(channels):
        electrode = bytearray(75)
        for place, layout, value in (
            (0, "2s", b"C%d" % (number + 1)),
            (19, "<f", number + 1),
            (59, "<f", 204.8),
            (71, "<f", microvolts),
        ):
            struct.pack_into(layout, electrode, place, value)
        setup += electrode
    table = b"".join(struct.pack("<HBBl", code, 0, 0, first + (at + 1) * counts[0].nbytes) for at, code in events)
    path.write_bytes(setup + data + struct.pack("<Bll", 1, len(table), 0) + table)
    return path


def write_snirf(path, times, unit="s", samples=None):
    import h5py

    with h5py.File(path, "w") as file:
        file["nirs/metaDataTags/TimeUnit"], file["nirs/probe/wavelengths"] = unit, [760.0, 850.0]
        file["nirs/data1/time"] = times
        file["nirs/data1/dataTimeSeries"] = np.random.default_rng(0).uniform(1, 2, (samples or len(times), 2))
        for number in (1, 2):
            for key, value in {"sourceIndex": 1, "detectorIndex": 1, "wavelengthIndex": number, "dataType": 1}.items():
                file[f"nirs/data1/measurementList{number}/{key}"] = value
        file["nirs/stim1/name"], file["nirs/stim1/data"] = "tap", [[10.0, 5, 1], [40, 5, 1]]
    return path


def eyelink_text(*blocks):
    """Each block is its eyes and lasts 1 s. The left pupil is 1000 and the right 2000."""
    lines = ["** CONVERTED FROM a.edf", "MSG\t900 DISPLAY_COORDS 0 0 1023 767"]
    for number, eyes in enumerate(blocks, 1):
        start, named = 1000 * number, "\t".join(eyes)
        lines += [f"START\t{start} \t{named}\tSAMPLES\tEVENTS", f"SAMPLES\tGAZE\t{named}\tRATE\t 250.00\tTRACKING\tCR"]
        values = "\t".join(f"  300.0\t  400.0\t {1000 * (1 + (eye == 'RIGHT'))}.0" for eye in eyes)
        lines += [f"{time}\t{values}\t..." for time in range(start, start + 1000, 4)]
        lines += [
            f"EFIX {eyes[0][0]}   {start}\t{start + 96}\t100\t300.0\t400.0\t1000",
            f"END\t{start + 997} \tSAMPLES",
        ]
    return "\n".join(lines) + "\n"


def openbci_text(kept=range(1000), *, headed=True):
    """At 250 Hz, with the time at which each burst of 25 samples arrived."""
    lines = ["%OpenBCI Raw EEG Data", "%Number of channels = 2", "%Sample Rate = 250 Hz"]
    lines += ["Sample Index, EXG Channel 0, EXG Channel 1, Accel Channel 0, Timestamp, Timestamp (Formatted)"] * headed
    samples = sine(max(kept) / 250 + 1, 250)
    for at in kept:
        arrived = (at // 25 + 1) / 10
        times = [f"{1614722400 + arrived:.3f}", f"22:00:{arrived:06.3f}"][:: 1 if headed else -1]
        lines.append(f"{at % 256}, {samples[at]:.2f}, {samples[at] - 9e4:.2f}, 0.{at % 7}, {', '.join(times)}")
    return "\n".join(lines) + "\n"


def mind_monitor_text(rows=1024, rate=256):
    lines = ["TimeStamp,Delta_TP9,RAW_TP9,RAW_AF7,RAW_AF8,RAW_TP10,AUX_RIGHT,Battery,Elements"]
    for at, value in enumerate(800 + sine(rows / 256, 256)):
        seconds = (at // 12 * 12 if rate > 1 else at) / rate
        time = f"2024-03-01 12:{int(seconds // 60):02}:{seconds % 60:06.3f}"
        lines += [f"{time},,,,,,,,/Marker/1"] * (at == 512) + [f"{time},-Infinity{f',{value:.3f}' * 5},80"]
    return "\n".join(lines) + "\n"
