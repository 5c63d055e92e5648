"""fNIRS and eye tracking."""

from tool_scripts import RECORDING, cell, column
from tool_scripts.physiological import _ask, _fields

SNIRF, AXES = "input/recording.snirf", {"x": "gaze_x", "y": "gaze_y"}


def _density():
    return (yield _ask("optical_density", (yield _ask("load", path=SNIRF))))


def _blood(p):
    return (yield _ask("beer_lambert", (yield from _density()), ppf=[p["ppf"]]))


def _response(p):
    blood = yield from _blood(p)
    slow, blocks = (yield _ask("filter_signal", blood, high=0.2)), (yield _ask("events", blood))
    trials = yield _ask("epoch_events", slow, events=blocks["handle"], tmin=-5, tmax=20, baseline=[-5, 0])
    return (yield _ask("average_epochs", trials))


def _both(pair):
    return [f"{pair} hbo", f"{pair} hbr"]


def optical_density(p):
    density = yield from _density()
    saved = yield _ask("export", density, path="optical_density.npy")
    longer = [f"{pair} {p['light']['long']['nm']}" for pair in p["pairs"]]
    pairs = yield _ask("pick", density, channels=longer, rename=p["pairs"])
    most = yield _ask("query", (yield _ask("signal_stats", pairs)), sort_by="std", descending=True, limit=1)
    return {"density": saved["path"], "most_variable": cell(most, "channel"), "deviation": cell(most, "std")}


def scalp_coupling(p):
    pairs = yield _ask("scalp_coupling", (yield _ask("load", path=SNIRF)))
    bad = yield _ask("query", pairs, where=f"lowest_light <= 0 or sci < {p['threshold']}", columns=["pair"])
    lit = yield _ask("query", pairs, where="lowest_light > 0", sort_by="sci")
    middle = yield _ask("aggregate", lit, statistic="median")
    return {"rejected": bad["list"], "lowest": cell(lit, "pair"), "median": cell(middle, "sci")}


def beer_lambert(p):
    pair = yield _ask("pick", (yield from _blood(p)), channels=_both(p["pair"]))
    before, after = (yield _ask("signal_stats", pair, end=20)), (yield _ask("signal_stats", pair, **p["later"]))
    change = yield _fields(change=f"{after['handle']}.mean - {before['handle']}.mean")
    linked = yield _ask("connectivity", pair, measure="correlation")
    return dict(zip(("hbo", "hbr"), column(change, "change"), strict=True)) | {"correlation": cell(linked, "value")}


def block_response(p):
    average = yield from _response(p)
    sizes = yield _ask("signal_stats", average, measures=["mean"], start=5, end=15)
    saved = yield _ask("export", sizes, path="responses.csv", columns=["channel", "amplitude_um=mean"])
    oxygenated = yield _ask("pick", average, channels=["hbo"], rename=p["pairs"])
    by_pair = yield _ask("signal_stats", oxygenated, measures=["mean"], start=5, end=15)
    best = (yield _fields(best=f"argmax({by_pair['handle']}.mean)"))["best"]
    hbo, hbr = (f"{sizes['handle']}.mean['{name}']" for name in _both(best))
    found = yield _fields(pattern=f"'typical' if {hbo} > 0 > {hbr} else 'atypical'")
    figure = yield _ask("plot_trace", average, path="response.png", channels=_both(best))
    return {"table": saved["path"], "strongest": best, "pattern": found["pattern"], "figure": figure["path"]}


def haemodynamic_lag(p):
    after = yield _ask("pick", (yield from _response(p)), channels=_both(p["pair"]), start=0)
    hbo = yield _ask("signal_stats", after, measures=["max", "time_of_max"], channels=["hbo"])
    hbr = yield _ask("signal_stats", after, measures=["time_of_min"], channels=["hbr"])
    half = yield _fields(half=f"{hbo['handle']}.max / 2")
    above = yield _ask("detect_events", after, threshold=half["half"], channel="hbo")
    times = {"peak_time": cell(hbo, "time_of_max"), "trough_time": cell(hbr, "time_of_min")}
    return times | {"half_time": cell(above, "onset"), "peak": cell(hbo, "max")}


def neurovascular_coupling(p):
    raw = yield _ask("load", path=RECORDING)
    envelope = yield _ask("transform", (yield _ask("filter_signal", raw, low=8, high=13)), operation="envelope")
    ready, fits = [], {}
    for source in (envelope, (yield from _blood(p))):
        slow = yield _ask("filter_signal", source, high=0.2)
        inner = yield _ask("pick", slow, start=15, end=raw["duration_s"] - 15)
        ready.append((yield _ask("transform", inner, operation="detrend")))
    for pair in p["pairs"]:
        sides = {"channel": p["channel"], "other": ready[1]["handle"], "other_channel": f"{pair} hbo"}
        fits[pair] = yield _ask("cross_correlation", ready[0], max_lag=10, **sides)
    values = ", ".join(f"{fit['handle']}.most_negative_r" for fit in fits.values())
    best = (yield _fields(best=f"{p['pairs']}[argmin([{values}]) * 1.0]"))["best"]
    return {"pair": best, "lag": fits[best]["most_negative_lag"], "correlation": fits[best]["most_negative_r"]}


def _gaze():
    return _ask("load", path="input/gaze.csv", unit=["a.u."])


def _target(p):
    return AXES | {"centre": [p["target"]["x"], p["target"]["y"]], "radius": p["radius"]}


def gaze_validity(p):
    gaps = yield _ask("find_gaps", (yield _gaze()), channels=["gaze"])
    lasting = f"{gaps['handle']}.duration"
    found = yield _fields(blinks=f"count(0.05 <= {lasting} <= 0.5)", longest=f"1000 * max({lasting})")
    return found | {"valid": gaps["valid_percent"]}


def central_fixation(p):
    shares = yield _ask("gaze_stats", (yield _gaze()), **_target(p))
    found = yield _fields(verdict=f"'pass' if {shares['handle']}.inside_percent_of_all >= {p['criterion']} else 'fail'")
    return found | {"of_all": shares["inside_percent_of_all"], "of_tracked": shares["inside_percent_of_valid"]}


def fixation_detection(p):
    limits = {"max_speed": p["speed"], "min_duration": p["shortest"] / 1000}
    found = yield _ask("detect_fixations", (yield _gaze()), **AXES, **limits)
    longest = yield _ask("query", found, sort_by="duration", descending=True, limit=3, columns=["onset"])
    mean = yield _fields(ms=f"1000 * {found['handle']}.mean_duration")
    return {"fixations": found["count"], "mean_duration": mean["ms"], "longest": longest["list"]}


def pupil_course(p):
    clean = yield _ask("clean_pupil", (yield _gaze()), margin=p["margin"] / 1000)
    whole, first = (yield _ask("signal_stats", clean, measures=["min"])), (yield _ask("signal_stats", clean, end=5))
    last = yield _ask("signal_stats", clean, start=clean["duration_s"] - 5)
    found = yield _fields(change=f"100 * ({last['handle']}.mean / {first['handle']}.mean - 1)")
    figure = yield _ask("plot_trace", clean, path="pupil.png")
    return {"smallest": cell(whole, "min"), "change": found["change"], "figure": figure["path"]}


def gaze_and_alpha(p):
    shares = yield _ask("gaze_stats", (yield _gaze()), seconds=4, **_target(p))
    off = yield _ask("query", shares, where="inside_percent_of_all < 60", columns=["epoch"])
    spectra = yield _ask("spectrum", (yield _ask("epoch", (yield _ask("load", path=RECORDING)), length=4)))
    power = yield _ask("aggregate", (yield _ask("band_power", spectra, bands=["alpha:8-13"])), by=["epoch"])
    alpha, share = f"{power['handle']}.alpha", f"{shares['handle']}.inside_percent_of_all"
    found = yield _fields(
        alpha=f"mean({alpha}[{share} >= 60])",
        ratio=f"mean({alpha}[{share} < 60]) / alpha",
        verdict="'higher' if ratio > 1.2 else 'lower' if ratio < 0.8 else 'similar'",
    )
    return found | {"off_target": off["list"]}
