from tool_scripts import RECORDING, call, cell, column
from tool_scripts.sleep import STAGES

SCORED, EVENTS = "input/hypnogram.csv", "input/events.csv"


def _sleep(tool, source=None, **arguments):
    return call("sleep", tool, source, **arguments)


def _epochs(**options):
    return (yield _sleep("epoch", {"handle": RECORDING}, length=30, hypnogram=SCORED, **options))


def _nrem_power(band, **options):
    spectra = yield _sleep("spectrum", (yield from _epochs(stages=["N2", "N3"], **options)), segment=4)
    return (yield _sleep("band_power", spectra, bands=[band]))


def _spread_around(signal, events, channel, tmin, tmax):
    trials = yield call("physiology", "epoch_events", signal, events=events, channels=[channel], tmin=tmin, tmax=tmax)
    return (yield call("physiology", "signal_stats", trials, measures=["std"]))["handle"] + ".std"


def scoring_gap(p):
    bands = ["delta:0.5-2", "theta:4-8", "alpha:8-12", "sigma:12-16", "beta:16-30"]
    brain = yield _sleep("band_power", (yield _sleep("spectrum", (yield from _epochs()))), bands=bands)
    chin = yield _sleep("signal_stats", (yield from _epochs(channels=["emg"])), measures=["mean_abs"])
    both = yield _sleep("calculate", formulas=[f"tone = {chin['handle']}.mean_abs"], table=brain["handle"])
    examples = []
    for stage in STAGES:
        examples.append((yield _sleep("query", both, where=f"label == '{stage}'"))["handle"])
    gap = yield _sleep("query", both, where=f"{p['start']} <= onset < {p['end']}")
    features = ["delta", "theta", "alpha", "sigma", "beta", "tone"]
    found = yield call(
        "cognition", "classify", examples=examples, labels=STAGES, unknown=gap["handle"], features=features, log=True
    )
    return {"stages": column(found, "label")}


def stage_spectra(p):
    spectra = yield _sleep("spectrum", (yield from _epochs(stages=STAGES)), segment=4, average_by="label")
    bands = {"delta": "0.5-4", "theta": "4-8", "alpha": "8-12", "sigma": "12-16", "beta": "16-30"}
    powers = yield _sleep("band_power", spectra, bands=[":".join(band) for band in bands.items()], relative_to="0.5-30")
    columns = ["stage=label", *(f"{name}={name}_percent" for name in bands)]
    saved = yield _sleep("export", powers, path="stage_power.csv", columns=columns)
    ranking = yield _sleep("query", powers, sort_by=p["band"], descending=True, columns=["label"])
    named = yield _sleep("query", powers, where=f"label == '{p['stage']}'")
    return {"table": saved["path"], "ranking": ranking["list"], "power": cell(named, p["band"])}


def slow_wave_activity(p):
    onset = (yield _sleep("sleep_architecture", {"handle": SCORED}))["sleep_onset_s"]
    powers = yield from _nrem_power("swa:0.75-4.5", reject=600)
    formulas = [f"hours = (onset - {onset}) / 3600", "hour = floor(hours)", "share = 100 * swa / mean(swa)"]
    table = yield _sleep("calculate", formulas=formulas, table=powers["handle"])
    hourly = yield _sleep("aggregate", table, by=["hour"], where="hour < 5")
    fit = yield call("signal", "trend", y=f"ln({table['handle']}.swa)", x=f"{table['handle']}.hours")
    return {"mean": powers["mean_of_rows"]["swa"], "hourly": column(hourly, "share"), "slope": fit["slope"]}


def sleep_spectrogram(p):
    raw = yield _sleep("load", path=RECORDING)
    figure = yield _sleep("plot_spectrogram", raw, path="spectrogram.png", band="0.5-25", segment=4)
    spectra = yield _sleep("spectrum", (yield _sleep("epoch", raw, length=30)))
    powers = yield _sleep("band_power", spectra, bands=["delta:0.5-4", "beta:16-30"])
    formulas = ["depth = 10 * log10(delta / beta)", "usual = mean(depth)"]
    depths = yield _sleep("calculate", formulas=formulas, table=powers["handle"])
    deepest = yield _sleep("query", depths, sort_by="depth", descending=True, limit=4, columns=["epoch"])
    return {"depth": depths["usual"], "deepest": deepest["list"], "figure": figure["path"]}


def spindle_frequency(p):
    spectrum = yield _sleep("spectrum", {"handle": RECORDING}, segment=4)
    peak = yield _sleep("spectral_features", spectrum, band="11-16")
    fit = yield call("signal", "aperiodic_fit", spectrum, band="2-30", exclude=["8-17"])
    hertz, slope = cell(peak, "peak_hz"), cell(fit, "slope")
    formulas = [
        f"height = 10 * (log10({cell(peak, 'peak_density')}) - {cell(fit, 'offset')} - {slope} * log10({hertz}))",
        f"kind = 'slow' if {hertz} < 13 else 'fast'",
    ]
    found = yield _sleep("calculate", formulas=formulas)
    return {"frequency": hertz, "slope": slope, "height": found["height"], "kind": found["kind"]}


def slow_wave_detection(p):
    slow = yield _sleep("filter_signal", {"handle": RECORDING}, low=0.5, high=2, order=2)
    waves = yield _sleep("detect_waves", slow, min_peak_to_peak=p["height"], min_negative=0.25, max_negative=1)
    inside = f"3 <= trough_time <= {slow['duration_s']} - 3"
    troughs = yield _sleep("query", waves, where=inside, columns=["trough_time"])
    means = yield _sleep("aggregate", waves, where=inside)
    return {"troughs": troughs["list"], "amplitude": cell(means, "peak_to_peak"), "slope": cell(means, "slope")}


def spindle_coupling(p):
    raw = yield _sleep("load", path=RECORDING)
    envelope = yield _sleep("transform", (yield _sleep("filter_signal", raw, low=11, high=16)), operation="envelope")
    rule = {"threshold": p["factor"], "scale": "median", "min_duration": 0.5, "max_duration": 3}
    spindles = yield _sleep("detect_events", envelope, **rule)
    slow = yield _sleep("filter_signal", raw, low=0.5, high=1.5, order=2)
    found = yield _sleep("phase_at_events", slow, events=spindles["handle"], time="peak_time")
    flank = yield _sleep("calculate", formulas=[f"'rising' if {found['mean_phase']} < 0 else 'falling'"])
    return {
        "spindles": found["count"],
        "phase": found["mean_phase"],
        "strength": found["resultant_length"],
        "flank": flank["value"],
    }


def rem_density(p):
    eyes = yield _sleep("filter_signal", {"handle": RECORDING}, low=0.5, high=5, order=2)
    first, second = next(iter(eyes["channels"].values())).split(", ")
    apart = yield call("physiology", "combine_channels", eyes, channels=[first], minus=[second], name="across")
    cut = yield _sleep("epoch", apart, length=3, channels=["all"])
    spans = yield _sleep("signal_stats", cut, channels=["across"], measures=["peak_to_peak"])
    together = yield call("physiology", "connectivity", cut, measure="correlation", channels=[first, second])
    formulas = [
        "analysed = 1 < epoch < max(epoch)",
        f"phasic = analysed and peak_to_peak > {p['height']} and {together['handle']}.value < -0.5",
        "density = 100 * count(phasic) / count(analysed)",
        "span = mean(peak_to_peak[phasic])",
    ]
    found = yield _sleep("calculate", formulas=formulas, table=spans["handle"])
    phasic = yield _sleep("query", found, where="phasic", columns=["epoch"])
    return {"phasic": phasic["list"], "density": found["density"], "span": found["span"]}


def arousal_detection(p):
    raw = yield _sleep("load", path=RECORDING)
    rule = {"band": "16-30", "factor": 2, "min_duration": 3, "max_duration": 15}
    found = yield _sleep("detect_arousals", raw, hypnogram=SCORED, **rule)
    after = yield from _spread_around(raw, found["handle"], "emg", 1, 3)
    before = yield from _spread_around(raw, found["handle"], "emg", -12, -2)
    chin = yield _sleep("calculate", formulas=[f"median({after} / {before})"])
    return {
        "onsets": found["onsets"],
        "index": found["per_hour"],
        "duration": found["mean_duration"],
        "chin": chin["value"],
    }


def _oxygen(**rule):
    return (yield _sleep("oxygen_desaturation", {"handle": RECORDING}, hypnogram=SCORED, **rule))


def oxygen_summary(p):
    found = yield from _oxygen(below=p["level"])
    names = {"mean": "mean_spo2", "lowest": "min_spo2", "below": "minutes_below", "lost": "invalid_minutes"}
    return {field: found[name] for field, name in names.items()}


def desaturation_index(p):
    found = yield from _oxygen(drop=p["drop"], min_duration=10, baseline="max", baseline_seconds=120)
    hourly = yield _sleep("count_events", found, seconds=3600, end=18000)
    return {
        "index": found["per_hour"],
        "duration": found["mean_duration"],
        "nadir": found["mean_nadir"],
        "hourly": column(hourly, "count"),
    }


def apnea_hypopnea_index(p):
    found = yield _sleep("detect_apneas", {"handle": RECORDING}, spo2="SpO2", desaturation=p["drop"], hypnogram=SCORED)
    formulas = [
        f"ahi = {found['per_hour']}",
        *(f"{kind} = {found[kind]} / {found['hours_searched']}" for kind in ("apneas", "hypopneas")),
        "grade = 'normal' if ahi < 5 else 'mild' if ahi < 15 else 'moderate' if ahi < 30 else 'severe'",
    ]
    indices = yield _sleep("calculate", formulas=formulas)
    return {field: indices[field] for field in ("ahi", "apneas", "hypopneas", "grade")}


def _indices_by_stage():
    counts = yield _sleep("count_events", (yield _sleep("load_table", path=EVENTS)), hypnogram=SCORED)
    groups = {"ahi": STAGES[1:], "rem": ["REM"], "nrem": STAGES[1:4]}
    formulas = [f"{name} = 60 * sum(count[stage in {of}]) / sum(minutes[stage in {of}])" for name, of in groups.items()]
    formulas.append("predominant = 'yes' if rem >= 2 * nrem else 'no'")
    return (yield _sleep("calculate", formulas=formulas, table=counts["handle"]))


def breathing_by_stage(p):
    found = yield from _indices_by_stage()
    return {field: found[field] for field in ("ahi", "rem", "nrem", "predominant")}


def breathing_event_types(p):
    raw, formulas = (yield _sleep("load", path=RECORDING)), []
    events = (yield _sleep("load_table", path=EVENTS))["handle"]
    for name, channel in (("airflow", "Airflow"), ("effort", "Resp effort")):
        during = yield from _spread_around(raw, events, channel, 2, 10)
        before = yield from _spread_around(raw, events, channel, -32, -2)
        formulas.append(f"{name} = {during} / {before}")
    formulas.append("kinds = 'hypopnea' if airflow > 0.2 else 'obstructive' if effort > 0.2 else 'central'")
    found = yield _sleep("calculate", formulas=formulas)
    return {field: column(found, field) for field in ("airflow", "effort", "kinds")}


def night_summary(p):
    night = yield _sleep("sleep_architecture", {"handle": SCORED})
    rows = {
        "total_sleep": night["total_sleep_time"],
        "efficiency": night["efficiency_percent"],
        "sleep_latency": night["sleep_onset_latency"],
        "rem_latency": night["latency_from_sleep_onset"]["REM"],
        "n3": night["percent_of_sleep"]["N3"],
        "rem": night["percent_of_sleep"]["REM"],
        "ahi": (yield from _indices_by_stage())["ahi"],
        "t90": (yield from _oxygen(below=90))["percent_of_valid_time_below"],
        "delta": (yield from _nrem_power("delta:0.5-4"))["mean_of_rows"]["delta"],
    }
    table = yield _sleep("calculate", formulas=[f"measure = {list(rows)}", f"value = {list(rows.values())}"])
    saved = yield _sleep("export", table, path="summary.csv")
    limits = {"efficiency": "< 85", "n3": "< 15", "rem": "< 20"}
    limits |= {"sleep_latency": "> 20", "rem_latency": "> 90", "ahi": "> 15", "t90": "> 1"}
    outside = " or ".join(f"(measure == '{name}' and value {limit})" for name, limit in limits.items())
    flagged = yield _sleep("query", table, where=outside, columns=["measure"])
    return {"table": saved["path"], "flagged": flagged["list"]}
