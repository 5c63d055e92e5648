import numpy as np
from scipy import special

from bbcore import kit
from bbcore.suite.kit import autoregression, eeg_tables, real_artefacts
from bbcore.suite.kit.real_artefacts import SIZE

EPOCHS, MIXED, LENGTH, STRENGTHS = 75, 30, 80, (0.1, 0.6)
ORDER, SHRINK, ACROSS, FLOOR, TAILS, ROUNDS, PRIOR, NEAR = 10, 1.0, 5.0, 0.02, 100.0, 4, 4.0, 100


def prepare(draft: kit.Draft) -> None:
    names, epochs, artefacts = real_artefacts.gather(draft, 111, LENGTH, EPOCHS, MIXED)
    chosen = draft.noise.permutation(EPOCHS)[:MIXED]
    gains = STRENGTHS[0] * (STRENGTHS[1] / STRENGTHS[0]) ** draft.noise.random(MIXED)
    spread = epochs.std(axis=(0, 2))[
        :, None
    ]  # of each channel, or a noisy one would make the artefact plain in the others
    for epoch, gain, artefact in zip(chosen, gains, artefacts, strict=True):
        start = draft.rng.randint(0, LENGTH - SIZE)
        epochs[epoch, :, start : start + SIZE] += gain * artefact / np.sqrt(np.mean((artefact / spread) ** 2))
    eeg_tables.give_clips(draft, "epochs.csv", "epoch", names, epochs)
    draft.withhold("flags", {"epoch": np.arange(EPOCHS), "artefact": np.isin(np.arange(EPOCHS), chosen)})


def answer(scores: kit.Array) -> kit.Answer:
    return {"flags": kit.save_table("flags.csv", {"epoch": np.arange(EPOCHS), "artefact": scores})}


def solve(p: kit.Parameters) -> kit.Answer:
    """Matched filters for typical blinks in autoregressive EEG. EM learns which shapes and scalp maps are common."""
    names, epochs = eeg_tables.read_clips("epochs.csv")
    spread = epochs.std(axis=(0, 2))
    epochs = epochs / spread[:, None]
    rows, width, chance = autoregression.lagged(epochs, LENGTH), len(names), np.zeros(EPOCHS)
    shapes = real_artefacts.blink_shapes(LENGTH, np.arange(SIZE // 2, LENGTH - SIZE // 2 + 1.0))
    noise = np.random.default_rng(0).standard_normal((150, width))
    usual = np.repeat(real_artefacts.blink_maps(names), 60, axis=0) + noise[:120] * np.tile([[0.08], [0.3]], (60, 1))
    maps = np.vstack([usual / spread, noise[120:]])
    maps /= np.linalg.norm(maps, axis=1, keepdims=True)
    sizes = np.geomspace(*STRENGTHS, 9)[1::2, None, None, None, None] * 0.92 * np.sqrt(SIZE * width)
    near, common = special.softmax(NEAR * maps @ maps.T, axis=1), np.ones((len(shapes), len(maps)))
    for _ in range(ROUNDS):
        model = autoregression.fit(epochs, ORDER, SHRINK, np.repeat(1.01 - chance, LENGTH - ORDER), 30, ACROSS)
        spectrum = autoregression.high_passed(model.spectrum(), FLOOR)
        inverse = autoregression.inverse(autoregression.covariance_at(spectrum, np.arange(LENGTH)))
        white = rows @ inverse
        match = shapes @ white.reshape(EPOCHS, 1, LENGTH, width) @ maps.T
        blocks = inverse.reshape(LENGTH, width, LENGTH, width)
        gram = np.einsum("ksi,iajb,ksj->ksab", shapes, blocks, shapes, optimize=True)
        energy = (maps @ gram * maps).sum(axis=3)
        doubt = 1 + sizes**2 * energy / TAILS  # no real artefact has quite the template's shape
        level = ((white * rows).mean(axis=1)[:, None, None, None] + 1) / 2
        fits = (sizes * match - sizes**2 * energy / 2) / doubt / level
        odds = np.exp(fits.clip(-60, 60)).mean(axis=(0, 3)) * common / common.sum()
        total = odds.sum(axis=(1, 2))
        chance = special.expit(score := np.log(total * MIXED / (EPOCHS - MIXED)))
        common = np.tensordot(chance / total, odds, 1) @ near + PRIOR / common.size
    return answer(score)


def trap_first_try(p: kit.Parameters) -> kit.Answer:
    """Scores each epoch by its largest peak-to-peak amplitude."""
    return answer(np.ptp(eeg_tables.read_clips("epochs.csv")[1], axis=2).max(axis=1))
