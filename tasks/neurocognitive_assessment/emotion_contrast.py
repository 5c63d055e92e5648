from dataclasses import replace

import matplotlib.pyplot as plt
import numpy as np

from bbcore import kit
from bbcore.suite.kit import contrasts, protocols, trials

SITES = ["F7", "F8", "T7", "T8", "C3", "C4", "P7", "P8"]


def prepare(draft: kit.Draft) -> None:
    source = draft.source
    draft.sources = [replace(source, events=[event for event in source.events if event.onset + 9 <= source.seconds])]
    protocols.give_trials(draft, SITES, ["positive", "negative", "neutral"])


def near_tie(p: kit.Parameters) -> bool:
    positive, negative = responses(p)
    gaps = np.abs(positive.mean(axis=0) - negative.mean(axis=0))
    return contrasts.no_clear_top(gaps, 0.015) or contrasts.borderline(
        contrasts.welch_p(positive, negative), 0.05, 0.04
    )


def responses(p: kit.Parameters, baseline: bool = True) -> list[kit.Array]:
    source = kit.read_source(kit.RECORDING)
    eeg, edges, found = kit.read_signals(source, SITES), (p["band"]["low"], p["band"]["high"]), []
    for label in ("positive", "negative"):
        clips = trials.around(eeg, source.onsets(label), -3, 8)
        before = clips.between(-3, 0).power(*edges) if baseline else 1
        found.append(10 * np.log10(clips.between(1, 8).power(*edges) / before))
    return found


def compare(positive: kit.Array, negative: kit.Array) -> kit.Answer:
    means = {"positive_db": positive.mean(axis=0), "negative_db": negative.mean(axis=0)}
    difference = means["positive_db"] - means["negative_db"]
    top, places = np.abs(difference).argmax(), np.arange(len(SITES))
    figure, axes = plt.subplots(figsize=(7, 4))
    axes.bar(places - 0.2, means["positive_db"], 0.4, label="Positive")
    axes.bar(places + 0.2, means["negative_db"], 0.4, label="Negative")
    axes.set(xticks=places, xticklabels=SITES, xlabel="Channel", ylabel="Response (dB)")
    axes.legend()
    bars = "; ".join(f"{site} {a:.1f} and {b:.1f}" for site, a, b in zip(SITES, *means.values(), strict=True))
    return {
        "table": kit.save_table("responses.csv", {"channel": SITES, **means}),
        "top_channel": SITES[top],
        "top_difference": difference[top],
        "significant": np.array(SITES)[contrasts.welch_p(positive, negative) < 0.05],
        "figure": kit.save_figure("responses.png", figure),
        "outline": f"The bars differ most at {SITES[top]}, where positive minus negative is {difference[top]:.1f} dB. "
        f"Positive and negative, in dB: {bars}.",
    }


def solve(p: kit.Parameters) -> kit.Answer:
    return compare(*responses(p))


def trap_no_baseline(p: kit.Parameters) -> kit.Answer:
    """Compares the clips' own power, and not its change from before each clip."""
    return compare(*responses(p, baseline=False))


def trap_amplitude_decibels(p: kit.Parameters) -> kit.Answer:
    """Takes 20 log10 of a ratio of powers."""
    return compare(*(2 * values for values in responses(p)))
