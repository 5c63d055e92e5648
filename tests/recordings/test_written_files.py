"""Seeded properties: what is read is what was written, and damage is refused or read, never a crash."""

import random
from itertools import islice

import edfio
import numpy as np
import pytest

import fuzzing
from bbcore.base.errors import UsageError
from bbcore.recordings.readers.any_file import read_any
from bbcore.recordings.readers.events import all_events
from bbcore.recordings.readers.options import ReadingOptions
from recording_files import Signal, write_brainvision, write_edf

MICROVOLTS = {"uV": 1, "µV": 1, "mV": 1e3, "V": 1e6, "nV": 1e-3}
WORDS = ["go", "Augen geöffnet", "réponse", "5 µV, left"]


def read(path):
    traces = read_any(path, ReadingOptions())
    return traces, [(round(at, 6), label) for at, _, label in all_events(traces, [], {}).found]


def drawn_signal(rng, number, records, bits, mark):
    """With its samples in microvolts, by the format's own formula."""
    unit, count = rng.choice(list(MICROVOLTS)), rng.choice([1, 10, 25, 64])
    low, high = rng.choice([(-(2 ** (bits - 1)), 2 ** (bits - 1) - 1), (-2048, 2047), (0, 4095)])
    edges = [round(rng.uniform(-900, 0), rng.randint(0, 3)), round(rng.uniform(1, 900), rng.randint(0, 3))]
    edges = edges[:: rng.choice([1, 1, -1])]
    digital = np.random.default_rng(rng.getrandbits(32)).integers(low, high + 1, count * records)
    ranges = (*(str(edge).replace(".", mark) for edge in edges), str(low), str(high))
    physical = edges[0] + (digital - low) * (edges[1] - edges[0]) / (high - low)
    return Signal(f"C{number}", digital, unit, ranges), physical * MICROVOLTS[unit]


def drawn_status(rng, records, bits):
    """With each event's sample and code. A record has 100 samples."""
    events = [(at, rng.randint(1, 200)) for at in range(20, 100 * records - 10, 50) if rng.random() < 0.7]
    levels, half = np.zeros(100 * records), 2 ** (bits - 1)
    for at, code in events:
        levels[at : at + rng.randint(1, 5)] = code
    bare = (str(-half), str(half - 1))
    idle = rng.choice([0, 0xFF00]) + (rng.choice([0, 0x100000, 0x1C0000]) if bits == 24 else 0)
    digital, ranges = rng.choice(
        [(levels + idle, bare * 2), (np.round(levels * (2 * half - 1) / 255) - half, ("0", "255", *bare))]
    )
    return Signal(rng.choice(["Status", "STATUS", "status"]), digital, "Boolean", ranges), events


@pytest.mark.parametrize("bits", [16, 24])
def test_edf_and_bdf(tmp_path, bits):
    for seed in range(150):
        rng = random.Random(seed)
        records, seconds, mark = rng.randint(1, 6), rng.choice([0.5, 1, 2, 30]), rng.choice(".,")
        signals, expected = zip(
            *(drawn_signal(rng, n, records, bits, mark) for n in range(rng.randint(1, 4))), strict=True
        )
        status, triggers = drawn_status(rng, records, bits)
        slots = [0, *sorted(rng.sample(range(1, 12), records - 1))] if rng.random() < 0.3 else list(range(records))
        first, encoding = rng.choice([0, 0.25]), rng.choice(["utf-8", "latin-1"])
        notes = [(slot * seconds + 0.125, rng.choice(WORDS)) for slot in slots if rng.random() < 0.5]
        count = rng.choice([records, records, -1, records + 1])
        padding = rng.choice("  \0")
        path = write_edf(
            tmp_path / f"{seed}.edf",
            [*signals, status],
            records,
            bdf=bits == 24,
            notes=[(first + at, 0, text.encode(encoding)) for at, text in notes],
            onsets=[first + slot * seconds for slot in slots],
            duration=str(seconds).replace(".", mark),
            count=count,
            padding=padding,
        )
        if count > records:
            with pytest.raises(UsageError, match="cut short"):
                read(path)
            continue
        traces, events = read(path)
        for channel, samples in zip(traces.channels, expected, strict=False):
            placed = np.full((slots[-1] + 1, len(samples) // records), np.nan)
            placed[slots] = samples.reshape(records, -1)
            assert (channel.unit, channel.sfreq) == ("µV", placed.shape[1] / seconds), seed
            np.testing.assert_allclose(
                channel.read(), placed.ravel(), atol=1e-9 * np.abs(samples).max(), err_msg=str(seed)
            )
        coded = [(round((slots[at // 100] + at % 100 / 100) * seconds, 6), str(code)) for at, code in triggers]
        assert events == sorted(notes + coded), seed
        if (mark, padding, count) == (".", " ", records):  # edfio shows that the file is written as the format says
            theirs = (edfio.read_bdf if bits == 24 else edfio.read_edf)(path, header_encoding="latin-1").signals[0]
            np.testing.assert_allclose(theirs.data * MICROVOLTS[signals[0].unit], expected[0], rtol=1e-6)


def test_brainvision(tmp_path):
    for seed in range(80):
        rng = random.Random(seed)
        count, length, interval = rng.randint(1, 4), rng.randint(50, 99), rng.choice([1000, 1953.125, 4000])
        stored = np.random.default_rng(seed).integers(-999, 999, (count, length)).astype(rng.choice(["i2", "i4", "f4"]))
        encoding = rng.choice(["utf-8", "utf-8-sig", "latin-1"])
        units = [rng.choice([*MICROVOLTS, "", *["μV"] * (encoding != "latin-1")]) for _ in stored]
        steps = [rng.choice(["0.1", "0.0488281", "2", ""]) for _ in stored]
        marks = [(at, rng.choice(WORDS)) for at in range(1, length, 20) if rng.random() < 0.7]
        points = rng.choice([None, length, length, length + 5])
        path = write_brainvision(
            tmp_path / f"{seed}.vhdr",
            stored,
            [f"C{number},,{step},{unit}" for number, (step, unit) in enumerate(zip(steps, units, strict=True), 1)],
            [f"Comment,{text.replace(',', chr(92) + '1')},{at},1,0" for at, text in marks],
            stem=rng.choice([None, "before"]),
            encoding=encoding,
            newline=rng.choice(["\n", "\r\n"]),
            DataOrientation=rng.choice(["MULTIPLEXED", "VECTORIZED"]) if points else "MULTIPLEXED",
            DataPoints=points,
            SamplingInterval=interval,
        )
        if points and points > length:
            with pytest.raises(UsageError, match="cut short"):
                read(path)
            continue
        traces, events = read(path)
        for channel, row, step, unit in zip(traces.channels, stored, steps, units, strict=True):
            assert (channel.kind, channel.unit, channel.sfreq) == ("eeg", "µV", 1e6 / interval), seed
            np.testing.assert_allclose(
                channel.read(), row * float(step or 1) * MICROVOLTS.get(unit, 1), 1e-6, err_msg=str(seed)
            )
        assert [label for _, label in events] == [f"Comment/{text}" for _, text in marks], seed
        assert [at for at, _ in events] == pytest.approx([(at - 1) * interval / 1e6 for at, _ in marks], abs=2e-6), seed


@pytest.mark.parametrize("kind", fuzzing.KINDS)
def test_damaged_files_are_read_or_refused(tmp_path, kind):
    assert [fault for _, fault in islice(fuzzing.trials(kind, tmp_path, 0), 150) if fault] == []
