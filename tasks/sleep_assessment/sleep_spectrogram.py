import matplotlib.pyplot as plt
import numpy as np
from scipy import signal

from bbcore import kit
from bbcore.suite.kit import sleep_inputs


def prepare(draft: kit.Draft) -> None:
    draft.give(window=draft.p["window"], channels=[sleep_inputs.central_eeg(draft.source).name])


def near_tie(p: kit.Parameters) -> bool:
    fifth, fourth = np.sort(depths())[-5:-3]
    return bool(fourth - fifth < 0.1)


def depths() -> kit.Array:
    eeg = kit.read_signals(kit.RECORDING)
    spectra = kit.welch(eeg.windows(kit.EPOCH_SECONDS)[:, 0], eeg.sfreq)
    index: kit.Array = 10 * np.log10(spectra.power(0.5, 4) / spectra.power(16, 30))
    return index


def draw() -> kit.Answer:
    eeg = kit.read_signals(kit.RECORDING)
    freqs, _, density = signal.spectrogram(eeg.data[0], eeg.sfreq, "hann", round(4 * eeg.sfreq))
    decibels = 10 * np.log10(density[(freqs >= 0.5) & (freqs <= 25)] + 1e-9)
    figure, axes = plt.subplots(figsize=(9, 3.5))
    image = axes.imshow(
        decibels, origin="lower", aspect="auto", extent=(0, eeg.seconds, 0.5, 25), vmin=np.percentile(decibels, 5)
    )
    axes.set(xlabel="Time (s)", ylabel="Frequency (Hz)")
    figure.colorbar(image, label="Power (dB re 1 µV²/Hz)")
    figure.subplots_adjust(left=0.07, right=1, bottom=0.15)
    typical = 10 * np.log10(np.median(density, axis=1) + 1e-9)
    levels = ", ".join(f"{np.interp(hz, freqs, typical):.0f} dB at {hz} Hz" for hz in (1, 3, 6, 10, 13, 18, 24))
    outline = (
        f"The recording lasts {eeg.seconds:g} s, which is {eeg.seconds / 60:g} min. "
        f"Its median density, relative to 1 µV²/Hz, is {levels}."
    )
    return {"figure": kit.save_figure("spectrogram.png", figure), "outline": outline}


def summarise(index: kit.Array, first_number: int = 1) -> kit.Answer:
    return draw() | {"depth": index.mean(), "deepest": np.sort(np.argsort(index)[-4:]) + first_number}


def solve(p: kit.Parameters) -> kit.Answer:
    return summarise(depths())


def trap_numbered_from_zero(p: kit.Parameters) -> kit.Answer:
    """Numbers the epochs from 0."""
    return summarise(depths(), first_number=0)


def trap_mean_of_bins(p: kit.Parameters) -> kit.Answer:
    """Averages each band's bins, though beta has four times as many as delta."""
    return summarise(depths() + 10 * np.log10(4))
