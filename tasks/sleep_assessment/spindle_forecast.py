import numpy as np
from scipy import special, stats
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import Ridge

from bbcore import kit
from bbcore.suite.kit import sequences, sleep_clips


def sigma_power(clips: kit.Array, sfreq: float) -> kit.Array:
    return np.asarray(kit.welch(clips, sfreq, clips.shape[-1] / sfreq).power(11, 16.5))


def prepare(draft: kit.Draft) -> None:
    following = sleep_clips.give_pasts(draft, 2, 0.5, 500)
    draft.p["samples"] = following.shape[1]
    power = sigma_power(following, draft.p["sfreq"])
    draft.withhold("bursts", {"clip": np.arange(len(power)), "burst": power > np.quantile(power, 0.75)})


def answer(scores: kit.Array) -> kit.Answer:
    return {"bursts": kit.save_table("bursts.csv", {"clip": np.arange(len(scores)), "burst": scores})}


def fading_powers(pasts: kit.Array, sfreq: float) -> list[kit.Array]:
    """In several bands, through windows that fade into the past at several rates."""
    steps = np.diff(pasts)[:, ::-1]
    ago = np.arange(steps.shape[1])[:, None] / sfreq
    windows = [
        np.exp(-ago / reach) * np.minimum(1, (ago + 0.01) / 0.04) * (1 - ago / ago[-1]) for reach in (0.1, 0.3, 2)
    ]
    bands = [np.arange(low, high, 0.5) for low, high in ((5, 8), (8, 11), (11, 13), (13, 16), (16, 30))]
    waves = [window * np.exp(2j * np.pi * ago * band) for window in windows for band in bands]
    return [((steps @ wave.real) ** 2 + (steps @ wave.imag) ** 2).mean(axis=1) for wave in waves]


def forecast_from(clips: kit.Array, sfreq: float, seconds: float) -> kit.Array:
    """From each clip's last so many seconds."""
    pasts, futures = sleep_clips.practice(clips, round(seconds * sfreq), round(0.5 * sfreq), 4)
    count, steps = len(futures), np.diff(pasts[:, -round(0.4 * sfreq) :])
    spread = steps.std(axis=1) + 0.2 * steps.std()
    linear = Ridge(0.01 * count).fit(steps[:count], np.diff(np.c_[pasts[:count, -1], futures]), spread[:count] ** -2)
    foreseen = sigma_power(linear.predict(steps).cumsum(axis=1), sfreq)
    powers = np.column_stack([foreseen, *fading_powers(pasts, sfreq)])
    powers = np.log(powers + 0.5 * np.median(powers, axis=0) + 1e-9)
    pasts = pasts - pasts.mean(axis=1, keepdims=True)
    waves = sleep_clips.recent_means(pasts, sfreq * np.r_[0, 0.05, 0.1, 0.17, 0.25, 0.35, 0.5, seconds])
    waves = np.arcsinh(np.c_[waves, pasts.min(axis=1)] / waves.std())
    features = sequences.standardised(np.c_[powers, waves, np.log(pasts.std(axis=1) + 1e-3)])
    features[:, 0] *= 2
    bursts = special.expit(8 * (stats.rankdata(sigma_power(futures, sfreq)) / count - 0.7))
    scores = Ridge(0.2 * count).fit(features[:count], bursts).predict(features)
    state = np.c_[features, 2 * sequences.standardised(scores)]
    bases = Nystroem(gamma=0.02, n_components=150, random_state=0).fit_transform(state)
    return np.asarray(scores + Ridge(60).fit(bases[:count], bursts - scores[:count]).predict(bases))[count:]


def solve(p: kit.Parameters) -> kit.Answer:
    """Ridge and kernel regression, learnt within the clips, on forecast sigma power, recent spectra and slow waves."""
    clips, sfreq = sleep_clips.near_100_hz(sleep_clips.read(), p["sfreq"])
    return answer(forecast_from(clips, sfreq, 0.6) + forecast_from(clips, sfreq, 1))


def trap_first_try(p: kit.Parameters) -> kit.Answer:
    """Scores each clip by its own power from 11 to 16 Hz."""
    return answer(kit.welch(sleep_clips.read(), p["sfreq"], 1).power(11, 16.01))
