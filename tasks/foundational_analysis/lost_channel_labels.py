import numpy as np
from numpy.typing import NDArray
from scipy import ndimage, optimize, special

from bbcore import kit
from bbcore.suite.kit import eeg_tables, interpolation, typical_field
from bbcore.suite.kit.eeg_tables import RATE

NAMED = ["Fz", "T7", "O2"]
LOST = ["Fp1", "Fp2", "F7", "F3", "F4", "F8", "C3", "Cz", "C4", "T8", "P7", "P3", "Pz", "P4", "P8", "O1"]
PEOPLE, KEPT = 6, 8
BEAM, FIRMNESS, TRUST, SHARED = 120, 20, 0.5, 0.6
SAMPLES = np.array([10, 11, 14, 20, 28, 28])[:, None, None]
"""How many independent ones each band is worth."""
BANDS = ((0, 0.8, 0.15), (0, 0.4, 0.09), (0.5, 0, 0.06), (0.25, 0, 0.09), (0, 0, 0.12), (0, 0, 0.15))
"""For each: how much stronger it is at the back, the size of blinks, and an electrode's own noise."""


def prepare(draft: kit.Draft) -> None:
    truth: list[str] = []
    for person, sources in enumerate([draft.sources, *draft.other_people]):
        sites = draft.rng.sample(LOST, KEPT)
        data = eeg_tables.stretch(draft, sources[0], NAMED + sites, 4)[:, RATE : 3 * RATE]
        numbers = [str(len(truth) + at) for at in range(KEPT)]
        eeg_tables.give(draft, f"person_{person}.csv", NAMED + numbers, data - data.mean(axis=0))
        truth += sites
    draft.withhold("sites", {"channel": np.arange(len(truth)), "site": truth})


def answer(costs: list[kit.Array]) -> kit.Answer:
    """From each person's costs, as channels by sites."""
    sites = [LOST[at] for cost in costs for at in optimize.linear_sum_assignment(cost)[1]]
    return {"sites": kit.save_table("sites.csv", {"channel": np.arange(len(sites)), "site": sites})}


def previews() -> list[kit.Array]:
    return [eeg_tables.read(f"person_{person}.csv")[1] for person in range(PEOPLE)]


def against_first(covariances: kit.Array) -> kit.Array:
    """Of the differences from the first channel, which do not depend on the reference."""
    return covariances[:, 1:, 1:] - covariances[:, :1, 1:] - covariances[:, 1:, :1] + covariances[:, :1, :1]


def log_volumes(field: kit.Array, seen: kit.Array, orders: NDArray[np.integer]) -> kit.Array:
    """Bands by orders by sites: the log determinant of `field` plus `seen`, if the next channel is at that site."""
    size = orders.shape[1]
    among = field[:, orders[:, :, None], orders[:, None]] + seen[:, None, :size, :size]
    across = field[:, orders] + seen[:, None, :size, size, None]
    own = np.einsum("bii->bi", field)[:, None] + seen[:, size, size, None, None]
    left = own - (across * (np.linalg.inv(among) @ across)).sum(axis=2)
    return np.asarray(np.linalg.slogdet(among)[1][..., None] + np.log(left.clip(1e-9)))


def likely_orders(field: kit.Array, seen: kit.Array) -> tuple[NDArray[np.integer], kit.Array]:
    """With their chances, by a beam search. The person's covariance has an inverse Wishart prior about the field."""
    named, sites = len(NAMED) - 1, field.shape[1]
    orders = np.arange(named)[None]
    for size in range(named + 1, seen.shape[1] + 1):
        before, after = (log_volumes(FIRMNESS * field, count * seen, orders) for count in (0, SAMPLES))
        fits = ((FIRMNESS + size) * before - (FIRMNESS + size + SAMPLES) * after).sum(axis=0) / 2
        np.put_along_axis(fits, orders, -np.inf, axis=1)
        parent, site = np.divmod(np.argsort(-fits.ravel())[: min(BEAM, np.isfinite(fits).sum())], sites)
        orders = np.c_[orders[parent], site]
    return orders, special.softmax(TRUST * fits[parent, site])


def head_model() -> kit.Array:
    """Bands by sites by sites. Near sites are alike, alpha is at the back, blinks in front and muscle on the rim."""
    places, found = interpolation.places(NAMED + LOST), []
    apart = np.array([interpolation.distances(places, other) for other in (places, places * [-1, 1, 1])])
    front, rim = places[:, 1], places[:, 2] < 0.2
    for fall, (alpha, blinks, noise) in zip(np.linspace(1.5, 2.2, len(BANDS)), BANDS, strict=True):
        near, opposite = (1 + fall * apart + (fall * apart) ** 2 / 3) * np.exp(-fall * apart)
        gain, maps = np.exp(-alpha * front), np.c_[0.4 * places[:, :2], blinks * np.exp(3 * (front - 1))]
        one = np.outer(gain, gain) * (near + 0.1 * opposite) + maps @ maps.T + np.diag(noise * (1 + 1.5 * rim))
        found.append(1.15 * one / (np.diag(one).mean() - one.mean()))
    return np.array(found)


def completed(field: kit.Array, seen: kit.Array) -> kit.Array:
    """The covariance of all sites that a person's channels suggest, smoothed over sides and bands."""
    orders, chances = likely_orders(field, seen)
    among = field[:, orders[:, :, None], orders[:, None]]
    slopes = np.linalg.solve(among, field[:, orders])
    whole = field + np.tensordot(chances, slopes.mT @ (seen[:, None] - among) @ slopes, (0, 1))
    whole = ndimage.gaussian_filter1d(np.pad(whole, ((0, 0), (1, 0), (1, 0))), 0.8, axis=0)
    return against_first(whole + typical_field.mirrored(whole, NAMED + LOST)) / 2


def solve(p: kit.Parameters) -> kit.Answer:
    """Weighs orders of sites by six bands' covariances, under a head model and then what the other five people show."""
    field, people = against_first(head_model()), [against_first(typical_field.observed(x, RATE)) for x in previews()]
    wholes, costs, named = np.array([completed(field, seen) for seen in people]), [], len(NAMED) - 1
    for person, seen in enumerate(people):
        others = np.delete(wholes, person, axis=0).mean(axis=0)
        orders, chances = likely_orders((1 - SHARED) * field + SHARED * others, seen)
        costs.append(-np.tensordot(chances, np.eye(field.shape[1])[orders], 1)[named:, named:])
    return answer(costs)


def trap_first_try(p: kit.Parameters) -> kit.Answer:
    """Matches each channel's correlations with the three named ones to each site's nearness to them."""
    nearness = interpolation.places(LOST) @ interpolation.places(NAMED).T
    correlations = [np.atleast_2d(np.corrcoef(data))[len(NAMED) :, : len(NAMED)] for data in previews()]
    return answer([interpolation.distances(one, nearness) ** 2 for one in correlations])
