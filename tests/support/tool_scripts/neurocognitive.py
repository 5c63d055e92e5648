from tool_scripts import RECORDING, SESSIONS, call, cell, column
from tool_scripts.cognition import _calculate, _do, _listed, _powers, _regional, _top, _windows, _with_events


def eye_state(p):
    powers = []
    for path in SESSIONS:
        raw = yield call("cognition", "load", path=path)
        spectrum = yield call("cognition", "spectrum", raw, channels=["O1", "O2"])
        powers.append((yield call("cognition", "band_power", spectrum, bands=["alpha:8-13"])))
    a, b = (f"mean({power['handle']}.alpha)" for power in powers)
    found = yield call("cognition", "calculate", formulas=[f"a = {a}", f"b = {b}", "closed = 'A' if a > b else 'B'"])
    return {"eyes_closed": found["closed"], "alpha_a": found["a"], "alpha_b": found["b"]}


def frontal_asymmetry(p):
    raw = yield call("cognition", "load", path=RECORDING)
    left, right = p["sites"]["left"], p["sites"]["right"]
    spectrum = yield call("cognition", "spectrum", raw, channels=[left, right])
    found = yield call("cognition", "asymmetry", spectrum, left=[left], right=[right], band="8-13")
    more_active = {"right": "left", "left": "right"}[cell(found, "more_power")]
    return {"asymmetry": cell(found, "log_ratio"), "more_active": more_active}


def workload_index(p):
    indices = []
    for path in SESSIONS:
        raw = yield call("cognition", "load", path=path)
        eeg = yield call("cognition", "rereference", raw, channels=["all"])
        blocks = yield call("cognition", "epoch", eeg, length=10, channels=["F3", "Fz", "F4", "P3", "Pz", "P4"])
        spectrum = yield call("cognition", "spectrum", blocks)
        power = yield call("cognition", "band_power", spectrum, bands=["theta:4-8", "alpha:8-13"])
        front = yield call("cognition", "aggregate", power, by=["epoch"], where="channel in ['F3', 'Fz', 'F4']")
        back = yield call("cognition", "aggregate", power, by=["epoch"], where="channel in ['P3', 'Pz', 'P4']")
        indices.append(f"{front['handle']}.theta / {back['handle']}.alpha")
    formulas = [
        f"index_a = {indices[0]}",
        f"index_b = {indices[1]}",
        "higher = 'A' if mean(index_a) > mean(index_b) else 'B'",
        "higher_mean = max(mean(index_a), mean(index_b))",
    ]
    table = yield call("cognition", "calculate", formulas=formulas)
    saved = yield call("cognition", "export", table, path="workload.csv", columns=["block=epoch", "index_a", "index_b"])
    higher = {"A": "index_a", "B": "index_b"}[table["higher"]]
    ranked = yield call("cognition", "query", table, sort_by=higher, descending=True, columns=["epoch"])
    return {
        "table": saved["path"],
        "higher_session": table["higher"],
        "higher_mean": table["higher_mean"],
        "block_ranking": ranked["list"],
    }


def engagement_switching(p):
    windows = yield from _windows(RECORDING, 4, step=2)
    power = yield from _regional(windows, ["slow:4-13", "beta:13-22"], ["Cz", "P3", "Pz", "P4"])
    table = yield from _calculate("index = beta / slow", "mean_index = mean(index)", table=power)
    modes = yield from _calculate(f"mode = 'automatic' if diff({table['handle']}.index) > 0 else 'manual'")
    (start,) = yield from _top(table, ["onset"], by="index")
    return {"decisions": column(modes, "mode"), "mean_index": table["mean_index"], "peak_start": start}


def theta_by_load(p):
    raw, events = yield from _with_events()
    blocks = yield from _do("epoch_events", raw, events=events["handle"], tmin=0, tmax=20, channels=[p["channel"]])
    power = (yield from _powers(blocks, ["theta:4-8"], method="welch_median", average_by="label"))["handle"]
    levels = ", ".join(f"{power}.theta['load_{level}']" for level in range(1, 5))
    table = yield from _calculate(
        "level = [1, 2, 3, 4]",
        f"theta = [{levels}]",
        "db = 10 * log10(theta / theta[0])",
        "pattern = 'monotonic' if min(diff(theta)) > 0 else 'not monotonic'",
    )
    return {
        "gains_db": (yield from _listed(table, "db", where="level > 1")),
        "ranking": (yield from _listed(table, "level", sort_by="theta", descending=True)),
        "pattern": table["pattern"],
    }


def workload_decoding(p):
    features = {"theta:4-8": ["F3", "Fz", "F4"], "alpha:8-13": ["P3", "Pz", "P4"], "beta:13-30": ["C3", "Cz", "C4"]}
    files, gaps, leanings = [], [], []
    for name in ("low", "high", "test"):
        files.append((yield from _windows(f"input/{name}.edf", 4)))
    for band, sites in features.items():
        columns = []
        for segments in files:
            columns.append(f"ln({(yield from _regional(segments, [band], sites))}.{band.partition(':')[0]})")
        low, high, test = columns
        found = yield from _calculate(
            f"middle = (mean({low}) + mean({high})) / 2",
            f"sd = sqrt((sum(({low} - middle)^2) + sum(({high} - middle)^2)) / 11)",
            f"gap = abs(mean({high}) - mean({low})) / sd",
            f"leaning = (({test} - mean({low}))^2 - ({test} - mean({high}))^2) / sd^2",
        )
        gaps.append(f"{found['handle']}.gap")
        leanings.append(f"{found['handle']}.leaning")
    classes = yield from _calculate(f"load = 'high' if {' + '.join(leanings)} > 0 else 'low'")
    table = yield from _calculate(
        "feature = ['theta', 'alpha', 'beta']", f"gap = [{', '.join(gaps)}]", "distance = sqrt(sum(gap^2))"
    )
    (best,) = yield from _top(table, ["feature"], by="gap")
    return {"classes": column(classes, "load"), "distance": table["distance"], "best_feature": best}
