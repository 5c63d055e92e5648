"""Recording facts, preprocessing, artefacts, and requests that cannot be met."""

from pathlib import Path

from tool_scripts import RECORDING, call, cell, column, edges


def _top(table, by, descending=True):
    return call("signal", "query", table, sort_by=by, descending=descending, limit=1)


def _calculate(*formulas, **arguments):
    return call("signal", "calculate", formulas=formulas, **arguments)


def recording_facts(p):
    raw = yield call("signal", "load", path=RECORDING)
    slow = yield call("signal", "pick", raw, channels=[p["slow"]])
    sizes = yield call("signal", "signal_stats", raw, channels=[p["scaled"]], measures=["std"])
    groups = [names for group, names in raw["channels"].items() if group.endswith(f", {slow['sfreq']} Hz")]
    return {
        "n_channels": raw["n_channels"],
        "duration": raw["duration_s"],
        "rate": slow["sfreq"],
        "same_rate": ", ".join(groups).split(", "),
        "deviation": cell(sizes, "std"),
    }


def event_summary(p):
    raw = yield call("signal", "load", path=RECORDING)
    markers = yield call("signal", "events", raw)
    first = yield call("signal", "query", markers, limit=10, columns=["label"])
    chosen = yield call("signal", "events", raw, labels=[p["label"]])
    onsets = f"{chosen['handle']}.onset"
    times = yield _calculate(f"ms = 1000 * median(diff({onsets}))", f"start = min({onsets})", f"end = max({onsets})")
    span = {"start": times["start"], "end": times["end"]}
    sizes = yield call("signal", "signal_stats", raw, channels=[p["channel"]], measures=["std"], **span)
    return {
        "first_ten": first["list"],
        "count": chosen["count"],
        "interval": times["ms"],
        "deviation": cell(sizes, "std"),
    }


def mains_hum(p):
    raw = yield call("signal", "load", path=RECORDING)
    spectrum = yield call("signal", "spectrum", raw)
    power = yield call("signal", "band_power", spectrum, bands=["at50:49-51", "at60:59-61"])
    found = yield _calculate(f"hz = 50 if sum({power['handle']}.at50) > sum({power['handle']}.at60) else 60")
    worst = yield _top(power, f"at{found['hz']}")
    notched = yield call("signal", "notch", raw, freqs=[found["hz"]], quality=p["quality"])
    saved = yield call("signal", "export", notched, path="notched_raw.fif")
    return {
        "mains": found["hz"],
        "worst_channel": cell(worst, "channel"),
        "hum_power": cell(worst, f"at{found['hz']}"),
        "notched_file": saved["path"],
    }


def downsample_to_file(p):
    raw = yield call("signal", "load", path=RECORDING)
    filtered = yield call("signal", "filter_signal", raw, high=p["high"])
    slower = yield call("signal", "resample", filtered, sfreq=p["rate"])
    saved = yield call("signal", "export", slower, path="downsampled_raw.fif")
    return {"downsampled_file": saved["path"], "n_samples": slower["n_samples"]}


def bipolar_montage(p):
    eeg = yield call("signal", "load", path=RECORDING)
    for lead in p["chain"]["leads"]:
        first, second = lead.split("-")
        eeg = yield call("signal", "combine_channels", eeg, channels=[first], minus=[second], name=lead)
    chain = yield call("signal", "pick", eeg, channels=p["chain"]["leads"])
    saved = yield call("signal", "export", chain, path="bipolar_raw.fif")
    sizes = yield call("signal", "signal_stats", chain, measures=["std"])
    quietest = yield _top(sizes, "std", descending=False)
    return {"bipolar_file": saved["path"], "quietest": cell(quietest, "channel"), "deviation": cell(quietest, "std")}


def epochs_to_array(p):
    raw = yield call("signal", "load", path=RECORDING)
    markers = yield call("signal", "events", raw, labels=[p["label"]])
    rules = {"tmin": -0.5, "tmax": p["after"], "baseline": [-0.5, 0], "reject": p["limit"]}
    epochs = yield call("signal", "epoch_events", raw, events=markers["handle"], channels=p["channels"], **rules)
    saved = yield call("signal", "export", epochs, path="epochs.npy")
    average = yield call("signal", "average_epochs", epochs)
    swing = yield call("signal", "signal_stats", average, channels=[p["shown"]], measures=["peak_to_peak"])
    return {"epochs_file": saved["path"], "n_kept": epochs["n_epochs"], "average_swing": cell(swing, "peak_to_peak")}


def bad_channels(p):
    raw = yield call("signal", "load", path=RECORDING)
    filtered = yield call("signal", "filter_signal", raw, low=1, high=40)
    inner = yield call("signal", "pick", filtered, start=2, end=raw["duration_s"] - 2)
    sizes = yield call("signal", "signal_stats", inner, measures=["std"])
    usual = yield _calculate(f"usual = median({sizes['handle']}.std)")
    flat, noisy = "std < median(std) / 5", f"std > {p['noisy']} * median(std)"
    names = {}
    for kind, rule in {"flat": flat, "noisy": noisy, "good": f"not ({flat} or {noisy})"}.items():
        names[kind] = (yield call("signal", "query", sizes, where=rule, columns=["channel"]))["list"]
    clean = yield call("signal", "rereference", inner, channels=names["good"])
    rms = yield call("signal", "signal_stats", clean, channels=names.pop("good"), measures=["rms"])
    return names | {"median_deviation": usual["usual"], "clean_rms": rms["overall_rms"]}


def artefact_rejection(p):
    raw = yield call("signal", "load", path=RECORDING)
    filtered = yield call("signal", "filter_signal", raw, low=1, high=30)
    cut = {"length": 2, "start": 2, "end": raw["duration_s"] - 2}
    every = yield call("signal", "epoch", filtered, **cut)
    kept = yield call("signal", "epoch", filtered, reject=p["limit"], **cut)
    swings = yield call("signal", "signal_stats", every, measures=["peak_to_peak"])
    over = yield call("signal", "aggregate", swings, by=["channel"], where=f"peak_to_peak > {p['limit']}")
    answer = {"rejected": kept["rejected_epochs"], "worst_channel": cell((yield _top(over, "n")), "channel")}
    for field, epochs in {"theta_all": every, "theta_kept": kept}.items():
        spectra = yield call("signal", "spectrum", epochs, method="periodogram")
        answer[field] = (yield call("signal", "band_power", spectra, bands=["theta:4-8"]))["mean_of_rows"]["theta"]
    return answer


def electrode_pops(p):
    raw = yield call("signal", "load", path=RECORDING)
    slopes = yield call("signal", "transform", raw, operation="derivative")
    own = yield call("signal", "rereference", slopes)
    common = yield call("signal", "combine_channels", slopes, channels=["eeg"], name="common")
    shapes = yield call("signal", "signal_stats", own, measures=["kurtosis"])
    answer = {"loose_electrode": cell((yield _top(shapes, "kurtosis")), "channel")}
    for field, source, channel in (("pops", own, answer["loose_electrode"]), ("jolts", common, "common")):
        ends = yield call("signal", "signal_stats", source, channels=[channel], measures=["min", "max"])
        level = yield _calculate(f"half = max({ends['handle']}.max, -{ends['handle']}.min) / 2")
        rule = {"threshold": level["half"], "direction": "either_sign", "merge_gap": 0.5}
        answer[field] = (yield call("signal", "detect_events", source, channel=channel, **rule))["onsets"]
    return answer


def absent_channel(p):
    raw = yield call("signal", "load", path=RECORDING)
    sizes = yield call("signal", "signal_stats", raw, measures=["std"])
    found = yield call("signal", "query", sizes, where=f"channel in {p['asked']}", sort_by="std", descending=True)
    mean = yield call("signal", "aggregate", found)
    tests = {f"has{number}": name for number, name in enumerate(p["asked"])}
    present = yield _calculate(*(f"{test} = {name!r} in {sizes['handle']}.channel" for test, name in tests.items()))
    return {
        "unavailable": [name for test, name in tests.items() if not present[test]],
        "largest": cell(found, "channel"),
        "mean_deviation": cell(mean, "std"),
    }


def absent_file(p):
    powers, missing = {}, []
    for block in range(1, 7):
        # The request lists the files that were supplied.
        if not Path(path := f"input/block_{block}.edf").exists():
            missing.append(block)
            continue
        raw = yield call("signal", "load", path=path)
        spectrum = yield call("signal", "spectrum", raw, channels=[p["channel"]], segment=1)
        power = yield call("signal", "band_power", spectrum, bands=[edges(p["band"])])
        powers[block] = f"{power['handle']}.{p['band']['name']}"
    table = yield _calculate(
        f"block = {list(powers)}",
        f"power = [{', '.join(powers.values())}]",
        "average = mean(power)",
        "change = 100 * (power[-1] / power[0] - 1)",
    )
    strongest = cell((yield _top(table, "power")), "block")
    return {"unavailable": missing, "strongest": strongest, "mean_power": table["average"], "change": table["change"]}


def beyond_nyquist(p):
    raw = yield call("signal", "load", path=RECORDING)
    bands = yield _calculate(f"letter = {list(p['bands'])}", f"high = {[high for _, high in p['bands'].values()]}")
    beyond = f"high > {raw['handle']}.sfreq / 2"
    refused = yield call("signal", "query", bands, where=beyond, columns=["letter"])
    letters = column((yield call("signal", "query", bands, where=f"not {beyond}")), "letter")
    spectrum = yield call("signal", "spectrum", raw, channels=[p["channel"]])
    power = yield call("signal", "band_power", spectrum, bands=["{}:{}-{}".format(x, *p["bands"][x]) for x in letters])
    decibels = yield _calculate(*(f"{letter} = 10 * log10({power['handle']}.{letter})" for letter in letters))
    return {"unmeasurable": refused["list"], "powers": [decibels[letter] for letter in letters]}
