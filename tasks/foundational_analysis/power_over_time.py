import matplotlib.pyplot as plt
import numpy as np
from scipy import signal

from bbcore import kit
from bbcore.suite.kit import excerpts

BLOCKS = 10
OUTLINE_HZ = (2, 6, 10, 20, 30, 38)


def prepare(draft: kit.Draft) -> None:
    excerpts.give(draft, draft.p["channels"], others=2)


def near_tie(p: kit.Parameters) -> bool:
    _, slopes = trends(p, kit.read_signals(kit.RECORDING, p["channels"]))
    second, steepest = np.sort(np.abs(slopes))[-2:]
    return bool(steepest - second < max(0.5, 0.06 * steepest))


def trends(p: kit.Parameters, eeg: kit.Signals) -> tuple[kit.Array, kit.Array]:
    """Decibels, as blocks by channels, and each channel's slope a minute."""
    seconds = eeg.seconds / BLOCKS
    decibels = 10 * np.log10(kit.welch(eeg.windows(seconds), eeg.sfreq, 1).power(p["band"]["low"], p["band"]["high"]))
    return decibels, np.polyfit(np.arange(BLOCKS) * seconds / 60, decibels, 1)[0]


def draw(eeg: kit.Signals, name: str) -> str:
    size = round(eeg.sfreq)
    freqs, times, density = signal.spectrogram(eeg[name], eeg.sfreq, "hann", size, size // 2)
    shown = (freqs >= 1) & (freqs <= 40)
    figure, axes = plt.subplots()
    figure.colorbar(axes.pcolormesh(times, freqs[shown], 10 * np.log10(density[shown])), label="dB re 1 µV²/Hz")
    axes.set(xlabel="Time (s)", ylabel="Frequency (Hz)", title=name)
    return kit.save_figure("spectrogram.png", figure)


def solve(p: kit.Parameters) -> kit.Answer:
    eeg = kit.read_signals(kit.RECORDING, p["channels"])
    decibels, slopes = trends(p, eeg)
    steepest = np.abs(slopes).argmax()
    whole = kit.welch(eeg.data[steepest], eeg.sfreq, 1)
    levels = ", ".join(f"{10 * np.log10(whole.power(hz - 1, hz + 1) / 2):.0f} dB at {hz} Hz" for hz in OUTLINE_HZ)
    return {
        "steepest": eeg.names[steepest],
        "slope": slopes[steepest],
        "course": decibels[:, steepest],
        "figure": draw(eeg, eeg.names[steepest]),
        "outline": f"The channel is {eeg.names[steepest]}, and the recording lasts {eeg.seconds:g} s. "
        f"Its mean density, relative to 1 µV²/Hz, is {levels}.",
    }


def trap_slope_per_block(p: kit.Parameters) -> kit.Answer:
    """Fits against the blocks' numbers, not against minutes."""
    answer = solve(p)
    return answer | {"slope": answer["slope"] * p["window"]["seconds"] / BLOCKS / 60}


def trap_amplitude_decibels(p: kit.Parameters) -> kit.Answer:
    """Takes 20 log10 of a power."""
    answer = solve(p)
    return answer | {name: 2 * answer[name] for name in ("slope", "course")}
