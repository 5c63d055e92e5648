import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import spatial, special
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import Ridge

from bbcore import kit
from bbcore.suite.kit import sequences, sleep_clips

COLUMNS = ("first", "second")


def edges_of_tenths(sfreq: float) -> list[int]:
    return [round(tenth * sfreq / 10) for tenth in range(3)]


def tenths(following: kit.Array, sfreq: float) -> kit.Array:
    edges = edges_of_tenths(sfreq)
    return np.column_stack([following[:, edges[at] : edges[at + 1]].mean(axis=1) for at in range(2)])


def table(values: kit.Array) -> dict[str, object]:
    return {"clip": np.arange(len(values)), **dict(zip(COLUMNS, values.T, strict=True))}


def prepare(draft: kit.Draft) -> None:
    following = sleep_clips.give_pasts(draft, 3, 0.25, 400)
    draft.p.update(zip(COLUMNS, np.diff(edges_of_tenths(draft.p["sfreq"])).tolist(), strict=True))
    draft.withhold("forecast", table(tenths(following, draft.p["sfreq"])))


def forecast_from(clips: kit.Array, sfreq: float, seconds: float, step: int) -> kit.Array:
    """From each clip's last so many seconds. Each of three models fits what the ones before it leave."""
    pasts, futures = sleep_clips.practice(clips, round(seconds * sfreq), round(0.2 * sfreq), step)
    count, level = len(futures), pasts.mean(axis=1, keepdims=True)
    pasts, wanted = pasts - level, tenths(futures, sfreq) - level[:count]
    size, forecast = pasts.std(axis=1) / pasts.std() + 0.01, np.zeros((len(pasts), 2))

    def learnt(features: kit.Array, penalty: float) -> kit.Array:
        model = Ridge(penalty).fit(features[:count], wanted - forecast[:count], 1 / (size[:count] + 0.5))
        return np.asarray(model.predict(features))

    recent = sleep_clips.recent_means(pasts, np.r_[np.arange(8), np.geomspace(8, pasts.shape[1], 14)])
    forecast += learnt(recent, 1e-4 * count * pasts.var())
    fast = [np.diff(pasts[:, -round(0.5 * sfreq) :], order).std(axis=1) + 1e-3 for order in (1, 2)]
    levels = np.log(np.column_stack([size, *fast]))
    products = np.c_[forecast, recent[:, :16:2]][:, None] * sequences.standardised(levels).clip(-2.5, 2.5)[..., None]
    forecast += learnt(products.reshape(len(pasts), -1), 0.03 * count * pasts.var())
    shape = np.c_[sleep_clips.recent_means(pasts, sfreq * np.array([0, 0.04, 0.1, 0.2, 0.3, 0.45, 0.6, 0.8])), forecast]
    state = np.c_[np.arcsinh(shape / shape.std(axis=0)), 2 * levels[:, :2]]
    bases = Nystroem(gamma=0.12, n_components=200, random_state=step).fit_transform(state)
    forecast += learnt(bases * size[:, None], 50 / step)
    # A window's mean is partly a passing wave, and the EEG returns from it to the clip's.
    return np.asarray(forecast + 0.7 * level)[count:]


def forecast_by_spectrum(clips: kit.Array, sfreq: float) -> kit.Array:
    """A linear forecast for each clip, learnt forwards and backwards in it and in the clips with a like spectrum."""
    past, ahead = round(0.8 * sfreq), round(0.2 * sfreq)
    windows = sliding_window_view(clips / (clips.std(axis=1, keepdims=True) + 1e-3) ** 0.75, past + ahead, axis=1)
    windows = np.concatenate([windows, windows[..., ::-1]], axis=1)
    bins = sleep_clips.recent_means(np.eye(past), np.r_[np.arange(10), np.geomspace(10, past, 16)])
    pasts, wanted = windows[..., :past] @ bins, windows[..., past:] @ tenths(np.eye(ahead), sfreq)
    levels, own = sleep_clips.band_levels(clips, sfreq), np.eye(len(clips))
    weights = special.softmax(-spatial.distance.cdist(levels, levels, "sqeuclidean") / 3 - 50 * own, axis=1) + 0.1 * own
    gram, cross = (np.tensordot(weights, pasts.swapaxes(1, 2) @ one, 1) for one in (pasts, wanted))
    gains = np.linalg.solve(gram + 1e-3 * np.eye(bins.shape[1]), cross)
    return np.asarray(np.einsum("cb,cbt->ct", clips[:, -past:] @ bins, gains))


def solve(p: kit.Parameters) -> kit.Answer:
    """Averages linear, amplitude-dependent and kernel regression within the clips, and one that suits each spectrum."""
    clips, sfreq = sleep_clips.near_100_hz(sleep_clips.read(), p["sfreq"])
    forecast = forecast_from(clips, sfreq, 1, 6) + forecast_from(clips, sfreq, 2, 3)
    forecast = (forecast + forecast_by_spectrum(clips, sfreq)) / 3
    return {"forecast": kit.save_table("forecast.csv", table(forecast))}


def trap_first_try(p: kit.Parameters) -> kit.Answer:
    """Continues the sinusoid from 0.5 to 2 Hz that fits each clip's last second best."""
    clips, sfreq = sleep_clips.read(), p["sfreq"]
    last = clips[:, -round(sfreq) :]
    times = np.arange(last.shape[1] + round(0.25 * sfreq)) / sfreq
    fits = []
    for frequency in np.arange(0.5, 2.01, 0.1):
        basis = np.array([np.sin(2 * np.pi * frequency * times), np.cos(2 * np.pi * frequency * times)])
        fits.append(last @ np.linalg.pinv(basis[:, : last.shape[1]]) @ basis)
    fitted, following = np.split(np.array(fits), [last.shape[1]], axis=2)
    best = ((fitted - last) ** 2).sum(axis=2).argmin(axis=0)
    return {"forecast": kit.save_table("forecast.csv", table(tenths(following[best, np.arange(len(last))], sfreq)))}
