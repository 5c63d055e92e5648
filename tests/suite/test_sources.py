"""Turning any recording into a task's inputs."""

import random

import edfio
import numpy as np
import pytest

from bbcore import kit
from bbcore.recordings.datasets.surveying import survey_of, usable_part
from bbcore.recordings.traces import Annotation, make_channel
from bbcore.suite.needs import Needs
from bbcore.suite.sampling import draw_excerpt


def wave(sfreq, seconds=60):
    return np.sin(2 * np.pi * 3 * np.arange(round(sfreq * seconds)) / sfreq)


def test_an_excerpt_keeps_signals_events_and_stages_on_one_clock():
    source = kit.Source(
        [make_channel("Cz", "uV", 2, np.arange(240.0)), make_channel("SpO2", "%", 1, np.arange(120.0))],
        [Annotation(29, 5, "early"), Annotation(45, 1, "inside")],
        [np.array(["W", "N1", "N2", "REM"])],
    )
    part = source.between(30, 90)
    assert (part.seconds, part["Cz"].data[0], part["SpO2"].data[-1]) == (60, 60, 89)
    assert (part.events, part.scorings[0].tolist()) == ([(15, 1, "inside")], ["N1", "N2"])
    assert source.between(31, 91).scorings == []


def test_the_excerpt_of_a_night_lies_in_its_sleep():
    stages = np.array(["W"] * 300 + ["N2"] * 40 + ["W"] * 300)
    night = kit.Source([make_channel("Cz", "uV", 1, np.zeros(30 * len(stages)))], scorings=[stages])
    excerpts = [draw_excerpt(night, Needs(), random.Random(seed)) for seed in range(20)]
    assert {(one.seconds, *set(one.scorings[0])) for _, one in excerpts} == {(720, "N2")}
    assert len({start for start, _ in excerpts}) > 5


def test_what_is_given_has_whole_rates_no_gaps_and_only_the_named_events(tmp_path):
    gappy, oxygen = wave(250), np.tile([89.0, 90.0, 93.0], 20)
    gappy[100:102] = np.nan
    channels = [
        make_channel("Cz", "uV", 200.4, wave(200.4)),
        make_channel("II", "mV", 250, gappy, "ecg"),
        make_channel("SaO2", "%", 1, oxygen),
    ]
    events = [Annotation(1.5, 0, "target"), Annotation(2, 9, "planted")]
    draft = kit.Draft([kit.Source(channels, events)], {}, random.Random(0))
    draft.give(path := str(tmp_path / "given.edf"), types=["eeg", "ecg", "spo2"], events=["target"])
    given = kit.read_source(path)
    assert given.events == [(1.5, 0, "target")]
    assert given["Cz"].data == pytest.approx(wave(200), abs=1e-3)
    assert kit.read_ecg(path).data[0] == pytest.approx(1000 * wave(250), abs=10)
    assert edfio.read_edf(path).signals[2].data.tolist() == oxygen.tolist()


@pytest.mark.parametrize(
    ("needs", "shortfall"),
    [
        ({"channels": {"eeg": 1, "emg": 1}, "sites": ["T7"], "seconds": 60, "events": {"go": 1}}, None),
        ({"channels": {"eeg": 2}}, "fewer than 2 EEG channels"),
        ({"channels": {"eog": 1}}, "no EOG channel"),
        ({"channels": {"emg": 1}, "rates": {"emg": 100}}, "EMG sampled below 100 Hz"),
        ({"sites": ["T7"], "sfreq": 200}, "EEG sampled below 200 Hz"),
        ({"sites": ["O1"]}, "no channel O1"),
        ({"seconds": 61}, "shorter than 61 s"),
        ({"scorings": 1}, "no hypnogram goes with it"),
        ({"events": {"go": 2}}, "fewer than 2 events named go"),
    ],
)
def test_a_recording_that_does_not_fit_is_told_why(needs, shortfall):
    channels = [
        make_channel("EEG T3", "uV", 128, wave(128)),
        make_channel("O1", "uV", 128, 0 * wave(128)),
        make_channel("EOG", "", 128, wave(128)),
        make_channel("EMG", "uV", 10, wave(10)),
    ]
    survey = survey_of(usable_part(kit.Source(channels, [Annotation(1, 0, "go")])))
    assert Needs(**needs).shortfall([survey]) == shortfall


@pytest.mark.parametrize("person", ["S002", "S003", "S004", "S026", "S070"])
def test_occipital_alpha_is_higher_with_the_eyes_closed(recordings, person):
    def alpha(run):
        eeg = kit.read_signals(recordings / f"eegmmidb/1.0.0/{person}/{person}{run}.edf", ["O1", "Oz", "O2"])
        return kit.welch(eeg.data, eeg.sfreq).power(8, 13).mean()

    assert alpha("R02") > 3 * alpha("R01")
