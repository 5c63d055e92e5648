from itertools import pairwise

import numpy as np
from scipy import signal

from bbcore import kit
from bbcore.suite.kit import eeg_tables, interpolation, typical_field
from bbcore.suite.kit.eeg_tables import RATE

CHAINS = ("Fp1 F7 T7 P7 O1", "Fp2 F8 T8 P8 O2", "Fp1 F3 C3 P3 O1", "Fp2 F4 C4 P4 O2", "Fz Cz Pz")
PAIRS = [pair for chain in CHAINS for pair in pairwise(chain.split())]
SITES = list(dict.fromkeys(" ".join(CHAINS).split()))
WANTED = ["F3", "F4", "T7", "T8", "Cz", "P3", "P4", "O1"]
EARS, MIRRORED, TYPICAL, LAGGED, FREE = 0.75, 0.5, 0.5, 0.15, 10
SHARES = (1, 0.5, 0.012, 0.15, 0.15, 0.15, 0.6)
"""Of the prior, the noise, the eyes, and the four groups of sources."""
SMOOTH_SHARES, SMOOTH_STEPS, SMOOTH_WEIGHT = (1, 0.2, 0.3, 0.3, 0.5, 0.5, 0.2, *[0.05] * len(SITES)), 12, 0.35


def montage() -> kit.Array:
    return np.array([[(name == first) - (name == second) for name in SITES] for first, second in PAIRS], float)


def wanted(sites: kit.Array) -> dict[str, kit.Array]:
    return eeg_tables.columns(WANTED, sites[[SITES.index(name) for name in WANTED]])


def prepare(draft: kit.Draft) -> None:
    data = eeg_tables.stretch(draft, draft.source, SITES, 30)
    eeg_tables.give(draft, "bipolar.csv", ["-".join(pair) for pair in PAIRS], montage() @ data)
    eeg_tables.give(draft, "example.csv", SITES, eeg_tables.stretch(draft, draft.other_people[0][0], SITES, 10))
    draft.withhold("sites", wanted(data))


def priors() -> kit.Array:
    """In each band, from the example. Typical EEG is added as far as its common signal is as strong."""
    parts = interpolation.bands(eeg_tables.read("example.csv")[1][None], RATE, typical_field.EDGES)
    theirs = np.array([interpolation.typical_covariance(signal.hilbert(part)) for part in parts])
    theirs += MIRRORED * typical_field.mirrored(theirs, SITES)
    theirs, typical = (
        one / np.trace(montage() @ one.real @ montage().T, axis1=1, axis2=2)[:, None, None]
        for one in (theirs, typical_field.covariances(SITES))
    )
    likeness = np.exp(-(np.log(theirs[:-1].real.sum() / typical[:-1].sum()) ** 2))
    return np.asarray((theirs + theirs[:-1].mean(axis=0)) / 2 + TYPICAL * likeness * typical)


def maps_of(covariance: kit.Array) -> kit.Array:
    values, vectors = np.linalg.eigh(covariance)
    return np.asarray(vectors * np.sqrt(values.clip(0)))


def smooth_groups() -> list[kit.Array]:
    """Broad, local, frontal and posterior fields, the example, blinks, glances, and each electrode's noise."""
    places, example = interpolation.places([*SITES, "A1", "A2"]), eeg_tables.read("example.csv")[1]
    near, opposite = (np.exp(-(interpolation.distances(places, one) ** 2)) for one in (places, places * [-1, 1, 1]))
    right, front, _ = places.T
    fields = [maps_of(near**0.4 + 0.25 * opposite**0.4), maps_of(near**2)]
    fields += [np.exp(way * front - 1)[:, None] * maps_of(near) for way in (1, -1)]
    theirs = np.cov(example[:, 1:] - 0.7 * example[:, :-1])
    eyes = np.array([np.exp(2 * (front - 1)) + 0.03, right * np.exp(-3 * (front - 0.6) ** 2)])[:, :-2]
    referenced = [one[:-2] - EARS * one[-2:].mean(axis=0) for one in fields]
    return [*referenced, maps_of(theirs / np.diag(theirs).mean()), *np.r_[eyes, np.eye(len(SITES))][..., None]]


def solve(p: kit.Parameters) -> kit.Answer:
    """Kriging in each band, from the example, typical EEG and a head model. A free and a smooth fit are averaged."""
    noise, _, *fields = interpolation.patterns(interpolation.places([*SITES, "A1", "A2"]))
    model = [noise[:-2, :-2], *(one[:-2] - EARS * one[-2:].mean(axis=0) for one in fields)]
    basis = np.linalg.svd(montage())[0][:, : np.linalg.matrix_rank(montage())].T  # two derivations follow from the rest
    independent, bipolar = basis @ montage(), basis @ eeg_tables.read("bipolar.csv")[1]
    sites, smooth = np.zeros((len(SITES), bipolar.shape[1])), smooth_groups()
    for part, prior in zip(interpolation.bands(bipolar, RATE, typical_field.EDGES), priors(), strict=True):
        groups = [maps_of(prior.real / np.diag(prior.real).mean()), *model]
        fit = interpolation.fitted_covariance(groups, SHARES, independent, np.cov(part), 0, FREE)
        lags = 1j * LAGGED * prior.imag * np.trace(fit) / np.trace(prior.real)
        sites += (1 - SMOOTH_WEIGHT) * interpolation.expected_sites(fit + lags, independent, signal.hilbert(part)).real
        fit = interpolation.fitted_covariance(smooth, SMOOTH_SHARES, independent, np.cov(part), SMOOTH_STEPS, 0)
        sites += SMOOTH_WEIGHT * interpolation.expected_sites(fit, independent, part)
    return {"sites": kit.save_table("sites.csv", wanted(sites))}


def trap_first_try(p: kit.Parameters) -> kit.Answer:
    """Takes the pseudo-inverse of the montage."""
    return {"sites": kit.save_table("sites.csv", wanted(np.linalg.pinv(montage()) @ eeg_tables.read("bipolar.csv")[1]))}
