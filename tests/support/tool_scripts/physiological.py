from tool_scripts import RECORDING, SESSIONS, call, cell, column


def cardiac_artifact(p):
    raw = yield call("physiology", "load", path=RECORDING)
    beats = yield call("physiology", "detect_heartbeats", raw, margin=1)
    around = {"events": beats["handle"], "tmin": -0.1, "tmax": 0.1, "channels": p["channels"]}
    trials = yield call("physiology", "epoch_events", raw, **around)
    average = yield call("physiology", "average_epochs", trials)
    sizes = yield call("physiology", "signal_stats", average, measures=["peak_to_peak"])
    worst = yield call("physiology", "query", sizes, sort_by="peak_to_peak", descending=True, limit=1)
    affected = yield call("physiology", "query", sizes, where=f"peak_to_peak > {p['threshold']}", columns=["channel"])
    return {
        "beats": average["n_averaged"],
        "worst_channel": cell(worst, "channel"),
        "worst_size": cell(worst, "peak_to_peak"),
        "affected": affected["list"],
    }


def heart_and_alpha(p):
    rates, alphas = [], []
    for path in SESSIONS:
        raw = yield call("physiology", "load", path=path)
        beats = yield call("physiology", "detect_heartbeats", raw, margin=1)
        spectrum = yield call("physiology", "spectrum", raw, channels=["P3", "P4", "O1", "O2"])
        power = yield call("physiology", "band_power", spectrum, bands=["alpha:8-13"], relative_to="1-30")
        rates.append(f"{beats['handle']}.heart_rate")
        alphas.append(f"mean({power['handle']}.alpha_percent)")
    formulas = [
        f"heart = {rates[1]} - {rates[0]}",
        f"alpha = {alphas[1]} - {alphas[0]}",
        "aroused = 'B' if heart > 0 and alpha < 0 else 'A' if heart < 0 and alpha > 0 else 'mixed'",
    ]
    found = yield call("physiology", "calculate", formulas=formulas)
    return {"heart_rate_change": found["heart"], "alpha_change": found["alpha"], "more_aroused": found["aroused"]}


def heart_rate(p):
    raw = yield call("physiology", "load", path=RECORDING)
    beats = yield call("physiology", "detect_heartbeats", raw, margin=1)
    found = yield call("physiology", "heart_rate_variability", beats)
    return {name: found[name] for name in ("heart_rate", "sdnn", "rmssd")}


def _ask(tool, source=None, **arguments):
    return call("physiology", tool, source, **arguments)


def _fields(table=None, **formulas):
    """Each formula's value. They can name the columns of `table`."""
    formulas = [f"{name} = {formula}" for name, formula in formulas.items()]
    return _ask("calculate", formulas=formulas, **({"table": table["handle"]} if table else {}))


def _blinks(raw, rule):
    lead = yield _ask("filter_signal", raw, low=0.5, high=10, order=2, channels=[rule["channel"]])
    down = rule["direction"] == "negative"
    height = -rule["threshold"] if down else rule["threshold"]
    return (yield _ask("detect_peaks", lead, height=height, min_distance=0.5, troughs=down))


def blink_times(p):
    found = yield from _blinks((yield _ask("load", path=RECORDING)), p["blink"])
    size = yield _fields(size=f"abs({found['handle']}.mean_peak)")
    return {"times": found["onsets"], "per_minute": found["per_minute"], "size": size["size"]}


def blink_propagation(p):
    raw, eog = (yield _ask("load", path=RECORDING)), p["blink"]["channel"]
    peaks = yield from _blinks(raw, p["blink"])
    around = {"tmin": -0.5, "tmax": 0.5, "baseline": [-0.5, -0.3], "channels": [eog, *p["channels"]]}
    average = yield _ask("average_epochs", (yield _ask("epoch_events", raw, events=peaks["handle"], **around)))
    at_peak = yield _ask("signal_stats", average, measures=["mean"], channels=["all"], start=0, end=1 / raw["sfreq"])
    sizes = yield _fields(at_peak, eog=f"mean['{eog}']", factor="100 * mean / eog")
    ranking = yield _ask("query", sizes, where=f"channel != '{eog}'", sort_by="abs(factor)", descending=True)
    return {
        "eog_amplitude": sizes["eog"],
        "ranking": column(ranking, "channel"),
        "largest_factor": cell(ranking, "factor"),
    }


def eog_regression(p):
    raw = yield _ask("load", path=RECORDING)
    clean = yield _ask("regress_out", raw, regressors=p["eog"], channels=p["channels"])
    kept = yield _ask("pick", clean, channels=p["channels"])
    saved = yield _ask("export", kept, path="corrected_raw.fif")
    before = yield _ask("signal_stats", raw, measures=["variance"], channels=p["channels"])
    after = yield _ask("signal_stats", kept, measures=["variance"])
    lost = yield _fields(lost=f"100 * (1 - {after['handle']}.variance / {before['handle']}.variance)")
    most = yield _ask("query", lost, sort_by="lost", descending=True, limit=1)
    return {"corrected": saved["path"], "most_affected": cell(most, "channel"), "variance_removed": cell(most, "lost")}


def rem_atonia(p):
    raw, night = (yield _ask("load", path=RECORDING)), (yield _ask("load_hypnogram", path="input/hypnogram.csv"))
    fast, tables = (yield _ask("filter_signal", raw, low=10, channels=["emg"])), []
    for source, kind, measure in ((fast, "emg", "rms"), (raw, "eog", "std")):
        epochs = yield _ask("epoch", source, length=30, channels=[kind], hypnogram=night["handle"])
        tables.append((yield _ask("signal_stats", epochs, measures=[measure])))
    tone, eyes = (table["handle"] for table in tables)
    levels = yield _fields(
        rem=f"median({tone}.rms['REM'])",
        nrem=f"median({tone}.rms[{tone}.label in ['N1', 'N2', 'N3']])",
        verdict=f"'lost' if mean({tone}.rms['REM'] > nrem) > 0.25 else 'preserved'",
    )
    raised = yield _ask(
        "query", tables[0], where=f"label == 'REM' and rms > {levels['handle']}.nrem", columns=["epoch"]
    )
    linked = yield _ask("compare", a=f"{tone}.rms['REM']", b=f"{eyes}.std['REM']", test="spearman")
    return {
        "rem_tone": levels["rem"],
        "nrem_tone": levels["nrem"],
        "without_atonia": raised["list"],
        "atonia": levels["verdict"],
        "with_eyes": linked["statistic"],
    }


def heart_rate_course(p):
    beats = yield _ask("detect_heartbeats", (yield _ask("load", path=RECORDING)), margin=1)
    parts = yield _ask("heart_rate_variability", beats, seconds=10)
    rates = f"{parts['handle']}.heart_rate"
    found = yield _fields(fastest=f"argmax({rates})", spread=f"max({rates}) - min({rates})")
    return {"rates": column(parts, "heart_rate"), "fastest_part": found["fastest"], "spread": found["spread"]}


def _listed_beats():
    return (yield _fields((yield _ask("load_table", path="input/beats.csv")), onset="onset_s"))


def hrv_spectrum(p):
    found = yield _ask("heart_rate_variability", (yield from _listed_beats()), segment=128)
    return {"lf": found["lf"], "hf": found["hf"], "ratio": found["lf_hf"], "hf_peak": found["hf_peak_hz"]}


def apnea_heart_rate(p):
    beats, labels = (yield from _listed_beats()), (yield _ask("load_table", path="input/minutes.csv"))
    minutes = (yield _ask("heart_rate_variability", beats, min_rr_ms=400, max_rr_ms=1500, seconds=60))["handle"]
    both = (yield _fields(labels, rate=f"{minutes}.heart_rate", sdnn=f"{minutes}.sdnn"))["handle"]
    test = (yield _ask("compare", a=f"{both}.sdnn['apnea']", b=f"{both}.sdnn['normal']", test="mann_whitney"))["handle"]
    return (
        yield _fields(
            rate_difference=f"mean({both}.rate['apnea']) - mean({both}.rate['normal'])",
            apnea_sdnn=f"{test}.mean_a",
            normal_sdnn=f"{test}.mean_b",
            auc=f"{test}.statistic / {test}.n_a / {test}.n_b",
        )
    )


def _breaths(raw):
    wave = yield _ask("filter_signal", raw, low=0.1, high=1, order=2, channels=["resp"])
    spread = yield _ask("signal_stats", wave, measures=["std"])
    peaks = yield _ask("detect_peaks", wave, prominence=cell(spread, "std"))
    return (yield _ask("query", peaks, where=f"5 <= onset <= {raw['duration_s']} - 5"))


def breathing_rate(p):
    peaks = yield from _breaths((yield _ask("load", path=RECORDING)))
    onsets = f"{peaks['handle']}.onset"
    return (
        yield _fields(breaths=f"count({onsets})", rate=f"60 / mean(diff({onsets}))", longest=f"max(diff({onsets}))")
    )


def sinus_arrhythmia(p):
    raw = yield _ask("load", path=RECORDING)
    peaks, beats = (yield from _breaths(raw)), (yield _ask("detect_heartbeats", raw, margin=1))
    cycles = yield _ask("heart_rate_variability", beats, between=peaks["handle"])
    whole = yield _ask("heart_rate_variability", beats, segment=64)
    return (
        yield _fields(
            breathing=f"1 / mean(diff({peaks['handle']}.onset))",
            rsa=f"mean({cycles['handle']}.range_rr)",
            rhythm=f"{whole['handle']}.peak_hz",
            origin="'respiratory' if abs(rhythm - breathing) <= 0.04 else 'other'",
        )
    )


def clock_offset(p):
    ours, theirs = (yield _ask("load", path=RECORDING)), (yield _ask("load", path="input/wearable.edf"))
    fast = []
    for raw in (theirs, ours):
        fast.append((yield _ask("filter_signal", raw, low=2, high=30, channels=["ecg"])))
    leads = {"channel": "ecg", "other_channel": "ecg", "other": fast[1]["handle"]}
    fit, presses = (
        (yield _ask("cross_correlation", fast[0], max_lag=15, **leads))["handle"],
        (yield _ask("events", theirs)),
    )
    found = yield _fields(
        polarity=f"'same' if {fit}.r > -{fit}.most_negative_r else 'inverted'",
        offset=f"{fit}.lag if polarity == 'same' else {fit}.most_negative_lag",
        at=f"{presses['handle']}.onset + offset",
    )
    return {"offset": found["offset"], "polarity": found["polarity"], "presses": column(found, "at")}


def clock_drift(p):
    raw = yield _ask("load", path=RECORDING)
    log = yield _fields((yield _ask("load_table", path="input/log.csv")), onset="time_s")
    ours, theirs = (yield _ask("events", raw)), (yield _ask("query", log, where="event == 'sync'"))
    fit = yield _ask("align_clocks", reference=ours["handle"], other=theirs["handle"])
    probes = yield _ask("query", log, where="event == 'probe'")
    probes = yield _fields(probes, onset=f"{fit['handle']}.offset + (1 + {fit['handle']}.drift_ppm / 1e6) * onset")
    after = yield _ask("epoch_events", raw, events=probes["handle"], tmin=0, tmax=2)
    alpha = yield _ask("band_power", (yield _ask("spectrum", after)), bands=["alpha:8-13"])
    most = yield _ask("query", alpha, sort_by="alpha", descending=True, limit=1)
    found = {"matched": fit["matched"], "offset": fit["offset"], "drift": fit["drift_ppm"]}
    return found | {"probes": column(probes, "onset"), "most_alpha": cell(most, "epoch")}
