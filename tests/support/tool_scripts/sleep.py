from tool_scripts import HYPNOGRAM, RECORDING, call, column

STAGES = ["W", "N1", "N2", "N3", "REM"]


def hypnogram_figure(p):
    night = yield call("sleep", "load_hypnogram", path=HYPNOGRAM)
    window = {"start": p["night"]["start"], "end": p["night"]["end"]}
    figure = yield call("sleep", "plot_hypnogram", night, path="hypnogram.png", **window)
    excerpt = yield call("sleep", "calculate", formulas=[f"end = {p['excerpt']} + 16 * 30"])
    listed = yield call("sleep", "list_stages", night, start=p["excerpt"], end=excerpt["end"])
    found = yield call("sleep", "sleep_architecture", night, **window)
    return {"stages": listed["stages"], "n3_minutes": found["minutes"]["N3"], "figure": figure["path"]}


def sleep_architecture(p):
    night = yield call("sleep", "load_hypnogram", path=HYPNOGRAM)
    found = yield call("sleep", "sleep_architecture", night, start=p["lights_off"], end=p["lights_on"])
    return {
        "total_sleep": found["total_sleep_time"],
        "efficiency": found["efficiency_percent"],
        "onset_latency": found["sleep_onset_latency"],
        "rem_latency": found["latency_from_sleep_onset"]["REM"],
        "waso": found["waso"],
        "n3_share": found["percent_of_sleep"]["N3"],
    }


def spindle_detection(p):
    raw = yield call("sleep", "load", path=RECORDING)
    sigma = yield call("sleep", "filter_signal", raw, low=11, high=16, order=4, channels=[p["channel"]])
    envelope = yield call("sleep", "transform", sigma, operation="envelope")
    rule = {"threshold": p["factor"], "scale": "median", "min_duration": 0.5, "max_duration": 3}
    spindles = yield call("sleep", "detect_events", envelope, **rule)
    thirds = yield call("sleep", "count_events", spindles, parts=3)
    return {
        "onsets": spindles["onsets"],
        "density": spindles["per_minute"],
        "duration": spindles["mean_duration"],
        "amplitude": spindles["mean_peak"],
        "busiest_part": {1: "first", 2: "middle", 3: "last"}[thirds["most_in"][0]],
    }


def _in_bed(p):
    return {"start": p["lights_off"], "end": p["lights_on"]}


def stage_transitions(p):
    night = yield call("sleep", "load_hypnogram", path=HYPNOGRAM)
    found = yield call("sleep", "stage_transitions", night, **_in_bed(p))
    saved = yield call("sleep", "export", found, path="transitions.csv")
    stage = p["stage"]
    leaving = yield call("sleep", "calculate", formulas=[f"100 * (1 - {found['handle']}.probability.{stage}.{stage})"])
    before = yield call("sleep", "query", found, where=f"{stage} > 0 and stage != '{stage}'", columns=["stage"])
    return {
        "table": saved["path"],
        "changes": found["changes_per_hour_of_sleep"],
        "leaving": leaving["value"],
        "before": before["list"],
    }


def sleep_cycles(p):
    night = yield call("sleep", "load_hypnogram", path=HYPNOGRAM)
    found = yield call(
        "sleep", "sleep_cycles", night, rem_gap_minutes=p["gap"], min_rem_minutes=p["least"], **_in_bed(p)
    )
    return {
        "cycles": found["cycles"],
        "mean_length": found["mean_minutes"],
        "lengths": column(found, "minutes"),
        "rem": column(found, "rem_minutes"),
    }


def awakenings(p):
    night = yield call("sleep", "load_hypnogram", path=HYPNOGRAM)
    found = yield call("sleep", "sleep_architecture", night, **_in_bed(p))
    bouts = yield call(
        "sleep", "list_stages", night, start=found["sleep_onset_s"], end=found["sleep_end_s"], bouts=True
    )
    long = yield call(
        "sleep", "query", bouts, where=f"label == 'W' and duration >= 60 * {p['least']}", columns=["onset"]
    )
    return {"count": found["awakenings"], "onsets": long["list"], "longest_sleep": found["longest_unbroken_sleep"]}


def night_halves(p):
    night = yield call("sleep", "load_hypnogram", path=HYPNOGRAM)
    found = yield call("sleep", "sleep_architecture", night, **_in_bed(p))
    start, end = found["sleep_onset_s"], found["sleep_end_s"]
    middle = yield call("sleep", "calculate", formulas=[f"{start} + ({end} - {start}) // 60 * 30"])
    first = yield call("sleep", "sleep_architecture", night, start=start, end=middle["value"])
    second = yield call("sleep", "sleep_architecture", night, start=middle["value"], end=end)
    early, late = ([half["minutes"][stage] for stage in STAGES] for half in (first, second))
    both = yield call("sleep", "calculate", formulas=[f"stage = {STAGES}", f"gain = {late} - {early}"])
    growing = yield call("sleep", "query", both, where="gain > 0", columns=["stage"])
    return {"first_half": early, "second_half": late, "growing": growing["list"]}


def scorer_agreement(p):
    found = yield call("sleep", "scorer_agreement", reference="input/scorer_A.csv", other="input/scorer_B.csv")
    by_a, by_b = found["epochs_by_reference"][p["stage"]], found["epochs_by_other"][p["stage"]]
    more = yield call("sleep", "calculate", formulas=[f"'A' if {by_a} > {by_b} else 'B'"])
    return {
        "agreement": found["agreement_percent"],
        "kappa": found["kappa"],
        "f1": [found["f1"][stage] for stage in STAGES],
        "more": more["value"],
    }


def scorer_consensus(p):
    names, handles = list("ABCDE"), []
    for name in names:
        handles.append((yield call("sleep", "load_hypnogram", path="input/scorings.csv", column=name))["handle"])
    found = yield call("sleep", "scorer_consensus", hypnograms=handles, names=names)
    return {
        "ranking": found["ranking"],
        "fleiss": found["fleiss_kappa"],
        "unanimous": found["unanimous_percent"],
        "minutes": [found["stage_minutes"].get(stage, 0) for stage in STAGES],
        "kappas": [found["kappa_with_consensus"][name] for name in names],
    }
