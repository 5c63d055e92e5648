"""Damaging small files at random: a reader may refuse one, but must not fail in any other way, or hang.

For longer than the tests do: `python tests/support/fuzzing.py KIND SECONDS [SEED]`.
"""

import json
import random
import re
import sys
import tempfile
import time
import traceback
from pathlib import Path

import numpy as np

import recording_files as files
from bbcore.base import userfiles
from bbcore.base.errors import UsageError
from bbcore.runner.spec import read_spec

SLOWEST_SECONDS = 10
_NUMBERS = ["", "0", "-1", "1e9", "1e308", "1e-320", "nan", "inf", "99999999", "1,5", "0.0001", "-", ".", "25:61", "٣"]
_PIECES = [*_NUMBERS, *"\"',;\t\n\0#%:[]{}&*!é", "\x14", "\x15", "n/a", "W", "00:00:00", "12:00 AM", "\n\n", '""']


def _text(name, text, **options):
    def write(folder):
        (folder / name).write_text(text, "utf-8")
        return [folder / name], lambda: files.inspect(folder / name, **options)

    return write


def _edf(**traits):
    def write(folder):
        signals = [files.eeg(samples=files.sine(4)), files.Signal("Status", files.pulses([(1, 2)], seconds=4), "")]
        path = files.write_edf(folder / "a.edf", signals, 4, **traits)
        return [path], lambda: files.inspect(path, unit=["uV"])

    return write


def _beside(name, text, signal="a.edf", **options):
    def write(folder):
        path = files.write_edf(folder / signal, [files.eeg(samples=files.sine(300, 25))], 10, duration=30)
        (folder / name).write_text(text, "utf-8")
        return [folder / name], lambda: files.inspect(path, **options)

    return write


def _edf_hypnogram(folder):
    path = files.write_edf(folder / "a.edf", [files.eeg(samples=files.sine(300, 25))], 10, duration=30)
    notes = [(0, 60, "Sleep stage W"), (60, 90, "Sleep stage 2")]
    night = files.write_edf(folder / "a-Hypnogram.edf", [], 1, notes=notes, duration=0, time="22.01.00")
    return [night], lambda: files.inspect(path)


def _brainvision(folder):
    marks = ["New Segment,,1,1,0,20210302220000000000", "Stimulus,S  1,21,1,0", "New Segment,,50,1,0"]
    stored = np.array([files.sine(1)] * 2, np.int16)
    path = files.write_brainvision(folder / "a.vhdr", stored, ["C3,,1,µV", "C4,,0.5,mV"], marks)
    return [path, path.with_suffix(".vmrk")], lambda: files.inspect(path)


def _neuroscan(folder):
    path = files.write_neuroscan(folder / "a.cnt", np.array([files.sine(1)] * 2, "<i2").T, 0, events=[(20, 7)])
    return [path], lambda: files.inspect(path)


def _snirf(folder):
    path = files.write_snirf(folder / "a.snirf", np.arange(50) * 100.0, "ms")
    return [path], lambda: files.inspect(path)


def _settings(name, text, read):
    def write(folder):
        (folder / name).write_text(text)
        return [folder / name], lambda: read(folder / name)

    return write


_ROWS = "".join(f"{at},{at / 10:.1f},22:00:{at / 10:04.1f},{at % 7}.5,{int(at == 9)}\n" for at in range(40) if at != 20)
_XML = "<a><EpochLength>30</EpochLength><ScoredEvent><EventType>Stages</EventType><EventConcept>Wake|0</EventConcept>"
KINDS = {
    "edf": [_edf(), _edf(bdf=True), _edf(onsets=[0, 1, 5, 6], notes=[(1, 2, "é"), (5.5, 0, "b")]), _edf_hypnogram],
    "table": [
        _text("a.csv", "index,time (s),clock,Cz (uV),Marker\n" + _ROWS, sfreq=10),
        _text("a.csv", "index,x,clock,Cz,Marker\n" + _ROWS, sfreq=10, unit=["uV"]),
        _text("a.csv", 'Title\nt [ms];"Cz\n[µV]";note\n0;1,5;"a\nb"\n10;2,5;\n20;3,0;c\n'),
        _text("a.txt", files.openbci_text(range(60))),
        _text("a.txt", files.openbci_text(range(60), headed=False)),
        _text("a.csv", files.mind_monitor_text(60)),
    ],
    "hypnogram": [
        *(
            make("a_hypnogram.csv", text)
            for make in (_text, _beside)
            for text in (
                "epoch,time,stage\n3,22:01:00,W\n4,22:01:30,W\n6,22:02:30,N2\n7,22:03:00,N2\n",
                "start;end;stage\n2021-03-02 10:00:00 PM;2021-03-02 10:01:00 PM;W\n",
                "onset,duration,stage\n0,60,W\n60,30,N2\n",
                "22:00,W\n22:02,N2\n22:04,R\n",
                "Start time: 22:00:30\nW\nN1\nN2\n",
            )
        ),
        _text("a.json", json.dumps([0, 1, "W"]), stage_map={"0": "W", "1": "N2"}),
        _beside("a.xml", _XML + "<Start>0</Start><Duration>60</Duration></ScoredEvent></a>"),
    ],
    "eyelink": [
        _text("a.asc", re.sub(r"(?m)^\d(0[4-9]|[1-9]\d)\d\t.*\n", "", files.eyelink_text(["LEFT"], ["LEFT", "RIGHT"])))
    ],
    "bids": [
        _beside("a_channels.tsv", "name\ttype\tunits\tstatus\nC3\tEOG\tuV\tbad\nX\tTRIG\tn/a\tgood\n", "a_eeg.edf"),
        _beside("a_events.tsv", "onset\tduration\ttrial_type\tvalue\n1\tn/a\tn/a\t1\n30\t30\tW\t2\n", "a_eeg.edf"),
    ],
    "headers": [_brainvision, _neuroscan],
    "snirf": [_snirf],
    "settings": [
        _settings("a.yaml", "name: &a x\nmodels: [*a, b]\nlimits: {<<: {turns: 3}}\nseed: !!int 1\n", read_spec),
        _settings("a.json", '{"a": [1, 2.5e3, {"b": "\\u00e9", "c": NaN}]}', userfiles.read_json),
    ],
}


def damage(content, rng):
    for _ in range(rng.choice([1, 1, 2, 5])):
        at, piece = rng.randint(0, min(len(content), rng.choice([1300, len(content)]))), rng.choice(_PIECES).encode()
        number, lines = re.compile(rb"-?\d[\d.]*").search(content, at), content.split(b"\n")
        first, second = rng.randrange(len(lines)), rng.randrange(len(lines))
        start, end = number.span() if number else (at, at)
        value = rng.choice(_NUMBERS).encode()
        content = rng.choice(
            [
                content[:at] + rng.randbytes(1) + content[at + 1 :],
                content[:at] + piece + content[at + len(piece) :],
                content[:at] + piece + content[at:],
                content[:at] + content[at + rng.randint(1, 30) :],
                content[:at],
                content[:start] + value + content[end:],
                content[:start] + value.ljust(8)[:8] + content[start + 8 :],
                b"\n".join([*lines[:first], *lines[second:]]),
            ]
        )
    return content


def trials(kind, folder, seed):
    """Yields each damaged file with what went wrong, or with None."""
    rng, samples = random.Random(seed), []
    for number, write in enumerate(KINDS[kind]):
        (folder / str(number)).mkdir()
        paths, read = write(folder / str(number))
        read()
        samples += [(path, path.read_bytes(), read) for path in paths]
    while True:
        path, whole, read = rng.choice(samples)
        path.write_bytes(content := damage(whole, rng))
        began, fault = time.process_time(), None
        try:
            json.dumps(read(), allow_nan=False, default=str)
        except UsageError:
            pass
        except Exception:
            fault = traceback.format_exc(limit=-2)
        yield content, fault or ("too slow" if time.process_time() - began > SLOWEST_SECONDS else None)
        path.write_bytes(whole)


if __name__ == "__main__":
    kind, seconds, seed = [*sys.argv[1:], 0][:3]
    deadline, faults = time.monotonic() + float(seconds), {}
    with tempfile.TemporaryDirectory() as scratch:
        for count, (content, fault) in enumerate(trials(kind, Path(scratch), int(seed)), 1):
            if fault and faults.setdefault(fault[:200], content) is content:
                print(fault, content[:300], flush=True)
            if time.monotonic() > deadline:
                print(f"{kind}: {count} files in {time.process_time():.0f} s of CPU, {len(faults)} faults")
                sys.exit(bool(faults))
