"""The solutions' helpers and the readers, on signals whose answer is known."""

import edfio
import numpy as np
import pytest
from scipy import signal

from bbcore import kit
from bbcore.recordings.channels import channel_type, plain_name, resolve


def test_a_sines_power_is_half_its_squared_amplitude():
    spectrum = kit.welch(10 * np.sin(2 * np.pi * 10 * np.arange(2560) / 128), 128)
    assert spectrum.power(8, 13) == pytest.approx(50)
    assert spectrum.within(8, 13).freqs[[0, -1]].tolist() == [8, 12.5]


@pytest.mark.parametrize("shape", [(5000,), (3, 2777), (4, 2, 1000)])
@pytest.mark.parametrize(("sfreq", "seconds"), [(250, 2), (125, 1), (99.7, 4), (500, 2)])
def test_welch_is_scipys(shape, sfreq, seconds):
    data = np.random.default_rng(0).normal(30, 10, shape)
    freqs, density = signal.welch(data, sfreq, nperseg=round(seconds * sfreq))
    spectrum = kit.welch(data, sfreq, seconds)
    np.testing.assert_array_equal(spectrum.freqs, freqs)
    np.testing.assert_allclose(spectrum.density, density, rtol=1e-11)


def test_r_peaks_are_found_among_tall_t_waves():
    times = np.arange(15000) / 500
    beats = 0.4 + np.cumsum(np.random.default_rng(0).uniform(0.7, 0.9, 35))
    waves = ((0, 0.01, 1), (0.25, 0.05, 1.1))
    ecg = sum(size * np.exp(-0.5 * ((times - beat - lag) / width) ** 2) for beat in beats for lag, width, size in waves)
    assert kit.r_peaks(kit.Signals(["ECG"], ecg[None], 500)) == pytest.approx(beats[beats < 29], abs=0.0011)


def test_an_ecg_that_is_all_but_absent_gives_no_instance(recordings):
    def doubtful(name):
        return kit.beats_are_doubtful(kit.read_ecg(recordings / f"eegmat/1.0.0/{name}.edf").between(10, 50))

    assert (doubtful("Subject02_1"), doubtful("Subject00_1")) == (True, False)


def test_signals_come_in_microvolts_at_their_own_rate(tmp_path):
    signals = [
        edfio.EdfSignal(np.tile([0.0, 1.0], rate // 2), rate, label=label, physical_dimension=unit)
        for label, rate, unit in (("EEG C3", 100, "uV"), ("ECG", 200, "mV"), ("SpO2", 2, "%"))
    ]
    edfio.Edf(signals).write(path := tmp_path / "mixed.edf")
    eeg, ecg = kit.read_signals(path), kit.read_ecg(path)
    assert (eeg.sfreq, eeg.data.max(), ecg.sfreq, ecg.data.max()) == pytest.approx((100, 1, 200, 1000))
    assert kit.read_signals(path, kind="spo2").data.max() == pytest.approx(1)  # oxygen is no voltage
    with pytest.raises(ValueError, match="one rate"):
        kit.read_signals(path, ["C3", "ECG"])


def test_a_hypnogram_has_a_stage_for_each_epoch(tmp_path):
    spans = [(0, 60, "Sleep stage W"), (60, 30, "Sleep stage 4"), (90, 30, "Movement time"), (150, 30, "Sleep stage R")]
    edfio.Edf([], annotations=[edfio.EdfAnnotation(*span) for span in spans]).write(tmp_path / "night.edf")
    assert kit.read_hypnogram(tmp_path / "night.edf").tolist() == ["W", "W", "N3", "?", "?", "REM"]


def test_channel_names_resolve_across_spellings():
    labels = ["Fc5.", "EEG FP1-REF", "EEG T3", "EEG A2-A1", "ECG ECG", "Cz", "CZ."]
    assert [resolve(name, labels) for name in ("FC5", "Fp1", "T7", "EKG", "Cz")] == [0, 1, 2, 4, 5]
    assert [plain_name(label) for label in labels[:3]] == ["FC5", "Fp1", "T3"]
    assert [channel_type(label) for label in labels[2:5]] == ["eeg", "other", "ecg"]
    with pytest.raises(LookupError, match=r"'Cz' or 'CZ\.'"):
        resolve("cz", labels)
