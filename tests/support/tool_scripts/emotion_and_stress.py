from tool_scripts import RECORDING, SESSIONS, column, edges
from tool_scripts.cognition import (
    _REST_AND_TASK,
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

_BANDS = ["theta:4-8", "alpha:8-13", "beta:13-30", "gamma:30-45"]


def emotion_features(p):
    raw = yield from _do("load", path=RECORDING)
    entropy = yield from _do("differential_entropy", raw, bands=_BANDS, trim=2)
    saved = yield from _do("export", entropy, path="entropy.csv")
    channel, value = yield from _top(entropy, ["channel", p["band"]], by=p["band"])
    return {"table": saved["path"], "top_channel": channel, "top_entropy": value}


def valence_recognition(p):
    raw, events = yield from _with_events()
    markers = []
    for label in ("positive", "negative", "unknown"):
        spectrum = yield from _do("spectrum", (yield from _trials(raw, events, label, 1, 8)))
        pairs = yield from _do("asymmetry", spectrum, left=["F3", "F7"], right=["F4", "F8"])
        markers.append((yield from _do("aggregate", pairs, by=["epoch"])))
    positive, negative, unknown = (f"{table['handle']}.log_ratio" for table in markers)
    found = yield from _calculate(
        f"positive_mean = mean({positive})",
        f"negative_mean = mean({negative})",
        f"valence = 'positive' if abs({unknown} - positive_mean) < abs({unknown} - negative_mean) else 'negative'",
    )
    return found | {"markers": column(markers[2], "log_ratio"), "classes": column(found, "valence")}


def affect_quadrant(p):
    arousal, valence = [], []
    for path in SESSIONS:
        power = (yield from _powers((yield from _do("load", path=path)), _BANDS[1:3]))["handle"]
        arousal.append(f"sum({power}.beta) / sum({power}.alpha)")
        valence.append(f"({power}.alpha['F4'] / {power}.beta['F4'] - {power}.alpha['F3'] / {power}.beta['F3'])")
    return (
        yield from _calculate(
            f"arousal_change = {arousal[1]} - {arousal[0]}",
            f"valence_change = {valence[1]} - {valence[0]}",
            "quadrant = ('excited' if valence_change > 0 else 'tense') if arousal_change > 0 "
            "else ('calm' if valence_change > 0 else 'bored')",
        )
    )


def asymmetry_stability(p):
    spectrum = yield from _do("spectrum", (yield from _windows(RECORDING, 2)))
    pairs = (yield from _do("asymmetry", spectrum, left=[p["sites"]["left"]], right=[p["sites"]["right"]]))["handle"]
    test = (yield from _do("compare", a=f"ln({pairs}.right)", b=f"ln({pairs}.left)", test="paired_t"))["handle"]
    return (
        yield from _calculate(
            f"mean = mean({pairs}.log_ratio)",
            f"deviation = std({pairs}.log_ratio)",
            f"t = {test}.statistic",
            f"verdict = 'undetermined' if {test}.p >= 0.05 else 'positive' if t > 0 else 'negative'",
        )
    )


def emotion_contrast(p):
    raw, events = yield from _with_events()
    responses, means, band = [], [], p["band"]["name"]
    for label in ("positive", "negative"):
        before = yield from _powers((yield from _trials(raw, events, label, -3, 0)), [edges(p["band"])])
        during = yield from _powers((yield from _trials(raw, events, label, 1, 8)), [edges(p["band"])])
        response = yield from _calculate(f"db = 10 * log10({during['handle']}.{band} / {before['handle']}.{band})")
        responses.append(f"{response['handle']}.db")
        means.append((yield from _do("aggregate", response, by=["channel"]))["handle"])
    table = yield from _calculate(f"positive_db = {means[0]}.db", f"negative_db = {means[1]}.db")
    saved = yield from _do("export", table, path="responses.csv")
    bars = {"x": "channel", "y": ["positive_db", "negative_db"], "kind": "bar"}
    figure = yield from _do("plot_table", table, path="responses.png", **bars)
    gaps = yield from _calculate("gap = positive_db - negative_db", table=table["handle"])
    channel, gap = yield from _top(gaps, ["channel", "gap"], by="abs(gap)")
    tests = yield from _do("compare", a=responses[0], b=responses[1], test="welch_t", by="channel")
    significant = yield from _listed(tests, "channel", where="p < 0.05")
    files = {"table": saved["path"], "figure": figure["path"]}
    return files | {"top_channel": channel, "top_difference": gap, "significant": significant}


def relative_gamma(p):
    ratios = []
    for path in _REST_AND_TASK:
        raw = yield from _do("load", path=path)
        power = (yield from _powers(raw, ["slow:4-13", "gamma:25-45"], channels=p["sites"]))["handle"]
        ratios.append(f"mean({power}.gamma) / mean({power}.slow)")
    return (yield from _calculate(f"rest = {ratios[0]}", f"task = {ratios[1]}", "change = 100 * (task / rest - 1)"))


def alpha_suppression(p):
    alpha = []
    for path in _REST_AND_TASK:
        epochs = yield from _windows(path, 2, reject=150)
        alpha.append((yield from _powers(epochs, ["alpha:8-13"], average_by="all"))["handle"])
    table = yield from _calculate(
        f"change = 100 * ({alpha[1]}.alpha / {alpha[0]}.alpha - 1)", "middle = median(change)"
    )
    channel, lowest = yield from _top(table, ["channel", "change"], by="-change")
    fell = yield from _listed(table, "channel", where=f"change < -{p['percent']}")
    return {"median_change": table["middle"], "lowest_channel": channel, "lowest_change": lowest, "suppressed": fell}


def stroop_interference(p):
    _, events = yield from _with_events()
    easy = (yield from _answered(events, "congruent", "correct", 1.8))["handle"]
    hard = (yield from _answered(events, "incongruent", "correct", 1.8))["handle"]
    wrong = (yield from _answered(events, "incongruent", "error", 1.8))["handle"]
    return (
        yield from _calculate(
            f"congruent_ms = 1000 * {easy}.mean_delay",
            f"interference_ms = 1000 * {hard}.mean_delay - congruent_ms",
            f"error_rate = 100 * count({wrong}.paired) / (count({wrong}.paired) + count({hard}.paired))",
        )
    )


def stress_markers(p):
    markers = {"theta": "ln(@.theta['Fz'])", "alpha": "ln(@.alpha['Pz'])", "beta": "ln(@.beta['Cz'])"}
    markers |= {"gamma": "ln(@.gamma['F8'])", "asymmetry": "ln(@.alpha['F4'] / @.alpha['F3'])"}
    powers, tests = [], []
    for path in _REST_AND_TASK:
        powers.append((yield from _powers((yield from _windows(path, 2)), _BANDS))["handle"])
    for formula in markers.values():
        rest, task = (formula.replace("@", handle) for handle in powers)
        tests.append((yield from _do("compare", a=task, b=rest, test="welch_t"))["handle"])
    table = yield from _calculate(
        f"marker = {list(markers)}",
        f"d = [{', '.join(f'{test}.cohens_d' for test in tests)}]",
        f"p = [{', '.join(f'{test}.p' for test in tests)}]",
    )
    return {
        "effect_sizes": column(table, "d"),
        "ranking": (yield from _listed(table, "marker", sort_by="abs(d)", descending=True)),
        "significant": (yield from _listed(table, "marker", where="p < 0.05 / 5")),
    }


def stress_recovery(p):
    raw, events = yield from _with_events()
    index, powers = {}, {}
    for onset, duration, phase in events["rows"]:
        end = (yield from _calculate(f"{onset} + {duration}"))["value"]
        blocks = yield from _do("epoch", raw, length=10, start=onset, end=end)
        powers[phase] = power = yield from _regional(blocks, _BANDS[1:3], p["sites"])
        index[phase] = f"ln({power}.beta / {power}.alpha)"
    late, onsets = index["recovery"], f"{powers['recovery']}.onset"
    return (
        yield from _calculate(
            f"calm = mean({index['baseline']})",
            f"reactivity = mean({index['stressor']}) - calm",
            f"half_recovery = min({onsets}[{late} < calm + reactivity / 2]) - min({onsets})",
            f"residual = 100 * (mean({late}[-3], {late}[-2], {late}[-1]) - calm) / reactivity",
        )
    )
