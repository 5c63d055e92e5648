"""Calling tools in tests, on signals with known answers."""

import json

import numpy as np

from bbcore.recordings.nights import Hypnogram
from bbcore.recordings.traces import Annotation, Traces, make_channel
from bbcore.toolbox import handles, session
from bbcore.toolbox.kinds import Result

RATE = 200
EYES_OPEN, EYES_CLOSED = "eegmmidb/1.0.0/S002/S002R01.edf", "eegmmidb/1.0.0/S002/S002R02.edf"
REST = "eegmat/1.0.0/Subject00_1.edf"
EEGLAB = "eeglab/sample_data/eeglab_data.set"
PSG = "psg-excerpts/short_psg.edf"
NIGHT = "sleep-edfx/1.0.0/sleep-cassette/SC4001EC-Hypnogram.edf"


def _answer(tool, source, arguments):
    arguments = {"source": source, **arguments} if source is not None else arguments
    plain = json.loads(json.dumps(arguments, default=str))
    plain = {key: value.get("handle", value) if isinstance(value, dict) else value for key, value in plain.items()}
    return session.call(tool, plain)


def run(tool, source=None, **arguments):
    """The result of a call that must succeed. An earlier result stands for its handle, and a Path for its text."""
    answer = _answer(tool, source, arguments)
    assert answer["ok"], answer["error"]
    result = answer["result"]
    assert len(json.dumps(result, allow_nan=False, ensure_ascii=False)) <= 3000
    assert result["method"]
    assert result["unit"]
    return result


def refusal(tool, source=None, **arguments):
    answer = _answer(tool, source, arguments)
    assert not answer["ok"], answer
    return answer["error"]


def item(result):
    return handles.find(result["handle"]).item


def samples(result, name=None):
    signal = item(result)
    return signal.channels[signal.names.index(name) if name else 0].data


def clock(seconds=20, rate=RATE):
    return np.arange(round(seconds * rate)) / rate


def sine(hz, amplitude=10, seconds=20, rate=RATE, phase=0):
    return amplitude * np.sin(2 * np.pi * hz * clock(seconds, rate) + phase)


def noise(sd=1, seconds=20, rate=RATE, seed=0):
    return np.random.default_rng(seed).normal(0, sd, round(seconds * rate))


def bumps(times, height, width, seconds=20, rate=RATE):
    return sum(height * np.exp(-(((clock(seconds, rate) - at) / width) ** 2) / 2) for at in times)


def _kept(thing):
    return {"handle": handles.keep(Result("made by a test", thing), "a test")}


def signal(rate=RATE, unit="uV", marks=(), **channels):
    made = [make_channel(name, unit, rate, data) for name, data in channels.items()]
    return _kept(Traces(made, [Annotation(onset, 0, label) for onset, label in marks]))


def night(stages):
    return _kept(Hypnogram(np.array(stages.split() if isinstance(stages, str) else stages, dtype="U3")))


def table(**columns):
    return run("calculate", formulas=[f"{name} = {np.asarray(cells).tolist()}" for name, cells in columns.items()])
