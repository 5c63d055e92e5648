import numpy as np
import pytest

from bbcore.base.errors import UsageError
from bbcore.recordings.readers.formats import read_recording
from recording_files import SINE_SD, Signal, column, eeg, inspect, pulses, sine, write_edf

EVENTS = [(2, 1), (5, 2), (8, 1)]
BARE_16, BARE_24 = ("-32768", "32767") * 2, ("-8388608", "8388607") * 2


@pytest.mark.parametrize(
    ("ranges", "header"),
    [
        (("-3276,8", "3276,7", "-32768", "32767"), {}),
        (("-3276.8", "3276.7", "-32768.0", "32767,0"), {"duration": "1,0"}),
        (("-3276.8", "3276.7", "-32768", "32767"), {"padding": "\0"}),
        (("-3276.8", "3276.7", "-32768", "32767"), {"count": -1}),
        (("-3276.8", "3276.7", "-32768", "32767"), {"count": 0, "date": "yy.mm.dd", "time": ""}),
    ],
)
def test_headers_as_programs_write_them(tmp_path, ranges, header):
    found = inspect(write_edf(tmp_path / "a.edf", [eeg(ranges=ranges)], **header))
    (channel,) = found["channels"]
    assert (found["duration_s"], channel["type"], channel["sfreq"], found["notes"]) == (20, "eeg", 100, [])
    assert (channel["mean"], channel["sd"]) == pytest.approx((10, SINE_SD), abs=0.05)


@pytest.mark.parametrize(
    "ranges", [("", "", "-32768", "32767"), ("5", "5", "0", "9"), ("-1", "1", "0", "0"), ("0", "1", "0", "65535")]
)
def test_a_range_that_gives_no_scale_never_gives_raw_integers(tmp_path, ranges):
    found = inspect(write_edf(tmp_path / "a.edf", [eeg(), eeg("C4", ranges=ranges)]))
    assert (column(found, "bad"), column(found, "sd")["C4"]) == ({"C3": False, "C4": True}, None)
    with pytest.raises(UsageError, match="no scale for C4"):
        inspect(write_edf(tmp_path / "a.edf", [eeg("C4", ranges=ranges)]))


@pytest.mark.parametrize(("unit", "right"), [("mV", "uV"), ("nV", "uV"), ("NV", "uV"), ("", "uV"), ("counts", "uV")])
def test_a_unit_in_doubt_is_named_until_the_user_settles_it(tmp_path, unit, right):
    path = write_edf(tmp_path / "a.edf", [eeg(), eeg("C4", unit=unit), eeg("ECG", sine() / 100, unit="mV")])
    found = inspect(path)
    assert column(found, "bad") == {"C3": False, "C4": True, "ECG": False}
    assert "C4" in found["notes"][0]
    assert "--unit" in found["notes"][0]
    settled = inspect(path, unit=[right])
    assert not any(column(settled, "bad").values())
    assert column(settled, "sd") == pytest.approx({"C3": SINE_SD, "C4": SINE_SD, "ECG": 10 * SINE_SD}, rel=0.1)


def test_drift_and_artefacts_are_no_sign_of_a_wrong_unit(tmp_path):
    samples = sine(200) + np.linspace(-3e4, 3e4, 20_000)
    signal = Signal("Cz", samples.round(), ranges=BARE_16)
    assert column(inspect(write_edf(tmp_path / "a.edf", [signal], 200)), "bad") == {"Cz": False}


def codes(rest=0, add=0):
    return pulses([(onset, code + add) for onset, code in EVENTS], rest)


@pytest.mark.parametrize("label", ["Status", "STATUS", "status"])
@pytest.mark.parametrize(
    ("digital", "ranges", "bdf"),
    [
        (codes(), BARE_16, False),
        (codes() - 32768, ("0", "65535", "-32768", "32767"), False),
        (codes() * 257 - 32768, ("0", "255", "-32768", "32767"), False),
        (np.round(codes() * 32767.5) - 32768, ("0", "2", "-32768", "32767"), False),
        (codes(), ("-3276.8", "3276.7", "-32768", "32767"), False),
        (codes(), ("0", "0", "0", "0"), False),
        (codes(-256, -256), BARE_16, False),
        (codes(0xFF00, 0xFF00) + 0x1C0000, BARE_24, True),
        (codes() - 0x700000 + 0x10000 * (np.arange(2000) < 700), ("-262144", "262143", *BARE_24[2:]), True),
        (codes() * 65793 - 2**23, ("0", "255", *BARE_24[2:]), True),
        (codes(128, 128), BARE_24, True),
        (codes(255), BARE_24, True),
        (codes(0xFFFF, 0xFF00), BARE_24, True),
        (np.r_[codes(0xFF00, 0xFF00)[:-50], np.zeros(50)], BARE_24, True),
        (np.repeat([0, 1, 2, 1], [200, 300, 300, 1200]) + 0xFF00, BARE_24, True),
    ],
)
def test_triggers_whatever_their_case_scale_status_bits_and_resting_level(tmp_path, label, digital, ranges, bdf):
    path = write_edf(tmp_path / "a.edf", [eeg(), Signal(label, digital, "", ranges)], bdf=bdf)
    assert inspect(path)["onsets"] == {"1": [2, 8], "2": [5]}


def test_levels_that_are_held_are_states_and_many_codes_are_all_events(tmp_path):
    held = Signal("Trigger", np.repeat([1, 3, 1], [900, 500, 600]), "", BARE_16)
    assert inspect(write_edf(tmp_path / "a.edf", [eeg(), held]))["onsets"] == {"1": [0, 14], "3": [9]}
    many = Signal("Trigger", pulses([(code / 10, code) for code in range(1, 151)]), "", BARE_16)
    assert inspect(write_edf(tmp_path / "a.edf", [eeg(), many]))["onsets"] == {str(n): [n / 10] for n in range(1, 151)}


@pytest.mark.parametrize("reserved", ["EDF+D", "EDF+C"])
def test_a_file_that_pauses_is_read_as_its_stretches(tmp_path, reserved):
    onsets = [0.5 + at for at in (*range(5), *range(65, 80))]
    path = write_edf(
        tmp_path / "a.edf", [eeg()], onsets=onsets, notes=[(70.5, 0, "réveil".encode("latin-1"))], reserved=reserved
    )
    found = inspect(path)
    assert (found["stretches"], found["onsets"]) == ([[0, 5], [65, 80]], {"réveil": [70]})
    samples = read_recording(path).channels[0].read()
    assert np.isnan(samples[500:6500]).all()
    assert samples[6500:] == pytest.approx(sine()[500:], abs=0.06)


@pytest.mark.parametrize(
    ("header", "cause"),
    [
        ({"count": 30}, "cut short: it holds 20 of 30"),
        ({"count": "many"}, "'many' as the number of records"),
        ({"duration": 0}, "duration of a record"),
        ({"onsets": [0, *range(19)]}, "overlap"),
        ({"onsets": [*range(19), 1e7]}, "which is the limit"),
        ({"reserved": "EDF+D"}, "when it begins"),
    ],
)
def test_what_cannot_be_read_is_named(tmp_path, header, cause):
    with pytest.raises(UsageError, match=cause):
        inspect(write_edf(tmp_path / "a.edf", [eeg()], **header))
