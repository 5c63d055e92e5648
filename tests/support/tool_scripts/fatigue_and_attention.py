from tool_scripts import RECORDING, column, edges
from tool_scripts.cognition import (
    _answered,
    _calculate,
    _do,
    _listed,
    _powers,
    _regional,
    _top,
    _trials,
    _windows,
    _with_events,
)

_SLOW_AND_FAST = ["slow:4-13", "beta:13-30"]


def vigilance_lapses(p):
    _, events = yield from _with_events()
    trials = yield from _answered(events, "stimulus", "response", 2)
    valid = (yield from _do("query", trials, where="delay >= 0.1"))["handle"]
    return (
        yield from _calculate(
            f"lapses = {trials['handle']}.unpaired + count(1000 * {valid}.delay > {p['limit']})",
            f"median_ms = 1000 * median({valid}.delay)",
            f"speed = mean(1 / {valid}.delay)",
        )
    )


def fatigue_trend(p):
    power = yield from _regional((yield from _windows(RECORDING, 10)), _SLOW_AND_FAST, [p["channel"]])
    table = yield from _calculate("index = slow / beta", "minutes = onset / 60", table=power)
    fit = yield from _do("trend", y=f"{table['handle']}.index", x=f"{table['handle']}.minutes")
    figure = yield from _do("plot_table", table, x="minutes", y=["index"], path="fatigue.png")
    line = fit["handle"]
    found = yield from _calculate(f"'steady' if {line}.p >= 0.05 else 'rising' if {line}.slope > 0 else 'falling'")
    return fit | {"verdict": found["value"], "figure": figure["path"]}


def drowsiness_alarm(p):
    windows, scores = (yield from _windows(RECORDING, 4)), []
    regions = {"frontal": ["F3", "F4"], "central": ["C3", "C4"], "occipital": ["O1", "O2"]}
    for region, sites in regions.items():
        power = yield from _regional(windows, _SLOW_AND_FAST, sites)
        index = f"ln({power}.slow / {power}.beta)"
        scores.append(f"{region} = ({index} - mean({index}[onset < 40])) / std({index}[onset < 40])")
    table = yield from _calculate(*scores, table=power)
    later = yield from _do("query", table, where="onset >= 40")
    passing = " + ".join(f"(1 if {region} > {p['limit']} else 0)" for region in regions)
    alarms = yield from _listed(later, "onset", where=f"{passing} >= 2")
    peaks = yield from _calculate(
        f"region = {list(regions)}", f"z = [{', '.join(f'''max({later['handle']}.{name})''' for name in regions)}]"
    )
    region, highest = yield from _top(peaks, ["region", "z"], by="z")
    return {"alarms": alarms, "highest_z": highest, "region": region}


def eye_closure_decoding(p):
    alpha = []
    for name, seconds in (("closed", 10), ("open", 10), ("test", 5)):
        segments = yield from _windows(f"input/{name}.edf", seconds)
        alpha.append((yield from _regional(segments, ["alpha:8-13"], ["O1", "O2"])) + ".alpha")
    closed, opened, test = alpha
    found = yield from _calculate(
        f"state = 'closed' if abs(ln({test} / {closed})) < abs(ln({test} / {opened})) else 'open'",
        f"alpha_ratio = {closed} / {opened}",
    )
    return found | {"states": column(found, "state")}


def prestimulus_slowing(p):
    raw, events = yield from _with_events()
    valid = yield from _do("query", (yield from _answered(events, "stimulus", "response", 2)), where="delay >= 0.1")
    before, delay = (yield from _trials(raw, valid, "stimulus", -1, 0)), f"round(1000 * {valid['handle']}.delay, 3)"
    theta = yield from _regional(before, ["theta:4-8"], ["F3", "Fz", "F4"], segment=1)
    alpha = yield from _regional(before, ["alpha:8-13"], ["Pz", "O1", "O2"], segment=1)
    by_theta = yield from _do("compare", a=f"{theta}.theta", b=delay, test="spearman")
    by_alpha = yield from _do("compare", a=f"{alpha}.alpha", b=delay, test="spearman")
    slow, other = (f"mean({alpha}.alpha[{delay} {sign} {p['limit']}])" for sign in (">", "<="))
    found = yield from _calculate(f"slow_alpha_db = 10 * log10({slow} / {other})")
    return found | {"theta_rho": by_theta["statistic"], "alpha_rho": by_alpha["statistic"]}


def theta_beta_ratio(p):
    power = yield from _regional((yield from _windows(RECORDING, 2)), ["theta:4-8", "beta:13-21"], [p["channel"]])
    return (
        yield from _calculate(
            "ratio_of_means = mean(theta) / mean(beta)",
            "mean_of_ratios = mean(theta / beta)",
            "top_epoch = argmax(theta / beta)",
            table=power,
        )
    )


def _oddball_trials(channels):
    raw, events = yield from _with_events()
    filtered = yield from _do("filter_signal", raw, low=1, high=20, channels=channels)
    cutting = {"tmin": -0.2, "tmax": 0.8, "baseline": [-0.2, 0], "reject": 100}
    return (yield from _do("epoch_events", filtered, events=events["handle"], **cutting))


def p300(p):
    trials = yield from _oddball_trials([p["channel"]])
    wave = yield from _do("average_epochs", trials, label="target", minus_label="standard")
    extremes = ["min", "max", "time_of_min", "time_of_max"]
    peaks = (yield from _do("signal_stats", wave, measures=extremes, start=0.25, end=0.6))["handle"]
    window = (yield from _do("signal_stats", wave, measures=["mean"], start=0.3, end=0.5))["handle"]
    found = yield from _calculate(
        f"peak_uv = {peaks}.max if {peaks}.max > -{peaks}.min else {peaks}.min",
        f"latency_ms = 1000 * ({peaks}.time_of_max if peak_uv > 0 else {peaks}.time_of_min)",
        f"mean_uv = {window}.mean",
    )
    return found | {"targets": wave["n_averaged"]}


def single_trial_p300(p):
    trials = yield from _oddball_trials(p["channels"])
    scores = yield from _do("signal_stats", trials, measures=["mean"], start=0.3, end=0.5)
    targets, standards = (f"{scores['handle']}.mean['{label}']" for label in ("target", "standard"))
    tests = yield from _do("compare", a=targets, b=standards, test="welch_t", by="channel")
    table = yield from _calculate("sd_uv = a_minus_b / cohens_d", table=tests["handle"])
    saved = yield from _do("export", table, path="oddball.csv", columns=["channel", "sd_uv", "d=cohens_d"])
    (best,) = yield from _top(tests, ["channel"], by="abs(cohens_d)")
    there = yield from _do("query", scores, where=f"label == 'target' and channel == '{best}'")
    later, earlier = (f"mean(mean[onset {sign} {p['half']}])" for sign in (">=", "<"))
    found = yield from _calculate(f"change_uv = {later} - {earlier}", table=there["handle"])
    significant = yield from _listed(tests, "channel", where="p < 0.05")
    return found | {"table": saved["path"], "best_channel": best, "significant": significant}


def motor_desynchronisation(p):
    raw, events = yield from _with_events()
    for name, site, ring in (("over_left", "C3", ["F3", "T7", "P3"]), ("over_right", "C4", ["F4", "T8", "P4"])):
        raw = yield from _do("combine_channels", raw, channels=[site], minus=["Cz", *ring], name=name)
    changes, band = [], p["band"]["name"]
    for hand in ("left", "right"):
        powers = []
        for start, end in ((0.5, 2.5), (-2, 0)):
            trials = yield from _trials(raw, events, hand, start, end, channels=["over_left", "over_right"])
            powers.append((yield from _powers(trials, [edges(p["band"])], segment=1, average_by="all"))["handle"])
        changes += [f"100 * ({powers[0]}.{band}[{row}] / {powers[1]}.{band}[{row}] - 1)" for row in (0, 1)]
    found = yield from _calculate(
        f"change = [{', '.join(changes)}]",
        "left = change[1] - change[0]",
        "right = change[2] - change[3]",
        "lateralisation = (left + right) / 2",
        "lateralised_hands = ('both' if right < 0 else 'left') if left < 0 else ('right' if right < 0 else 'neither')",
    )
    return found | {"changes": column(found, "change")}
