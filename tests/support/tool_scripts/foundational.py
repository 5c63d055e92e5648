from tool_scripts import RECORDING, call, cell, column, edges


def band_power(p):
    raw = yield call("signal", "load", path=RECORDING)
    window = {"start": p["window"]["start"], "end": p["window"]["end"]}
    spectrum = yield call("signal", "spectrum", raw, channels=[p["channel"]], **window)
    power = yield call("signal", "band_power", spectrum, bands=[edges(p["band"])], relative_to="1-40")
    features = yield call("signal", "spectral_features", spectrum, band="1-40")
    return {
        "absolute_power": cell(power, p["band"]["name"]),
        "relative_power": cell(power, f"{p['band']['name']}_percent"),
        "mean_frequency": cell(features, "mean_hz"),
    }


def coherence_network(p):
    raw = yield call("signal", "load", path=RECORDING)
    eeg = yield call("signal", "rereference", raw, channels=["all"])
    coupling = {"measure": "coherence", "band": edges(p["band"]), "seed": p["hub"], "channels": p["partners"]}
    whole = yield call("signal", "connectivity", eeg, **coupling)
    coupled = yield call("signal", "query", whole, where=f"value > {p['threshold']}", columns=["channel"])
    strongest = yield call("signal", "query", whole, sort_by="value", descending=True, limit=3)
    half = yield call("signal", "calculate", formulas=[f"seconds = {raw['handle']}.duration_s / 2"])
    first = yield call("signal", "connectivity", eeg, end=half["seconds"], **coupling)
    second = yield call("signal", "connectivity", eeg, start=half["seconds"], **coupling)
    change = f"change = abs({second['handle']}.value - {first['handle']}.value)"
    changes = yield call("signal", "calculate", formulas=[change])
    most = yield call("signal", "query", changes, sort_by="change", descending=True, limit=1)
    return {
        "coupled": coupled["list"],
        "strongest_three": column(strongest, "channel"),
        "top_coherence": cell(strongest, "value"),
        "most_changed": cell(most, "channel"),
    }


def preprocess_to_file(p):
    raw = yield call("signal", "load", path=RECORDING)
    eeg = yield call("signal", "rereference", raw, channels=["all"])
    filtered = yield call("signal", "filter_signal", eeg, low=p["low"], high=p["high"], order=4)
    window = {"start": p["window"]["start"], "end": p["window"]["end"]}
    part = yield call("signal", "pick", filtered, channels=p["channels"], **window)
    saved = yield call("signal", "export", part, path="file_check/clean_raw.fif")
    sizes = yield call("signal", "signal_stats", part, measures=["rms"])
    return {"clean_file": saved["path"], "rms": sizes["overall_rms"]}


def spectrum_figure(p):
    raw = yield call("signal", "load", path=RECORDING)
    spectrum = yield call("signal", "spectrum", raw, channels=[p["channel"]], segment=4)
    narrow = yield call("signal", "spectral_features", spectrum, band="6-14")
    broad = yield call("signal", "spectral_features", spectrum, band="1-40", edge=p["edge"] / 100)
    figure = yield call("signal", "plot_spectrum", spectrum, path="spectrum.png", band="1-40")
    return {
        "peak": cell(narrow, "peak_hz"),
        "median": cell(broad, "median_hz"),
        "edge": cell(broad, "edge_hz"),
        "figure": figure["path"],
    }


def aperiodic_slope(p):
    raw = yield call("signal", "load", path=RECORDING)
    spectrum = yield call("signal", "spectrum", raw, channels=[p["channel"]])
    fit = yield call("signal", "aperiodic_fit", spectrum, band=f"{p['low']}-{p['high']}", exclude=["7-14"])
    alpha = yield call("signal", "spectral_features", spectrum, band="7-14")
    line = f"line = {fit['handle']}.offset + {fit['handle']}.slope * log10({alpha['handle']}.peak_hz)"
    above = yield call(
        "signal", "calculate", formulas=[line, f"db = 10 * (log10({alpha['handle']}.peak_density) - line)"]
    )
    return {"exponent": cell(fit, "exponent"), "offset": cell(fit, "offset"), "peak_height": above["db"]}


def ratio_topography(p):
    raw = yield call("signal", "load", path=RECORDING)
    eeg = yield call("signal", "rereference", raw)
    spectrum = yield call("signal", "spectrum", eeg)
    power = yield call("signal", "band_power", spectrum, bands=[edges(p["slow"]), edges(p["fast"])])
    ratio = f"ratio = {p['slow']['name']} / {p['fast']['name']}"
    ratios = yield call("signal", "calculate", formulas=[ratio], table=power["handle"])
    saved = yield call("signal", "export", ratios, path="ratios.csv", columns=["channel", "ratio"])
    highest = yield call("signal", "query", ratios, sort_by="ratio", descending=True, limit=3, columns=["channel"])
    figure = yield call("signal", "plot_topography", ratios, column="ratio", path="topography.png")
    return {"table": saved["path"], "highest_three": highest["list"], "figure": figure["path"]}


def hjorth_parameters(p):
    raw = yield call("signal", "load", path=RECORDING)
    found = yield call("signal", "hjorth", raw, channels=[p["channel"]], **p["stretch"])
    return {name: cell(found, name) for name in ("activity", "mobility", "complexity")}


def three_entropies(p):
    raw = yield call("signal", "load", path=RECORDING)
    filtered = yield call("signal", "filter_signal", raw, low=1, high=p["high"], channels=p["channels"])
    inner = yield call("signal", "pick", filtered, start=2, end=raw["duration_s"] - 2)
    sample = yield call("signal", "complexity", inner, measures=["sample_entropy"])
    embedding = {"order": p["order"], "delay": p["delay"]}
    ordinal = yield call("signal", "complexity", inner, measures=["permutation_entropy"], **embedding)
    spectrum = yield call("signal", "spectrum", inner)
    features = yield call("signal", "spectral_features", spectrum, band=f"1-{p['high']}")
    return {
        "sample_entropy": column(sample, "sample_entropy"),
        "permutation_entropy": column(ordinal, "permutation_entropy"),
        "spectral_entropy": column(features, "entropy_normalised"),
    }


def scaling_exponents(p):
    raw = yield call("signal", "load", path=RECORDING)
    eeg = yield call("signal", "pick", raw, channels=p["channels"])
    fractal = yield call("signal", "complexity", eeg, measures=["higuchi"], kmax=p["kmax"])
    rhythm = yield call("signal", "filter_signal", eeg, low=p["band"]["low"], high=p["band"]["high"])
    envelope = yield call("signal", "transform", rhythm, operation="envelope")
    inner = {"start": 2, "end": raw["duration_s"] - 2}
    dfa = yield call("signal", "complexity", envelope, measures=["dfa"], boxes=[1, 1.5, 2, 3, 4, 6], **inner)
    top = yield call("signal", "query", dfa, sort_by="dfa", descending=True)
    return {"higuchi": column(fractal, "higuchi"), "dfa": column(dfa, "dfa"), "most_persistent": cell(top, "channel")}


def regional_power(p):
    regions = {
        "frontal": ["F3", "Fz", "F4"],
        "central": ["C3", "Cz", "C4"],
        "temporal": ["T7", "T8"],
        "parietal": ["P3", "Pz", "P4"],
        "occipital": ["O1", "O2"],
    }
    raw = yield call("signal", "load", path=RECORDING)
    eeg = yield call("signal", "rereference", raw)
    spectrum = yield call("signal", "spectrum", eeg)
    power = yield call("signal", "band_power", spectrum, bands=[edges(p["band"])], relative_to="1-40")
    band = f"{power['handle']}.{p['band']['name']}"
    means = ", ".join(f"mean({band}_percent[{names}])" for names in regions.values())
    left, right = (f"mean({band}[{[names[side] for names in regions.values()]}])" for side in (0, -1))
    formulas = [f"region = {list(regions)}", f"percent = [{means}]", f"db = 10 * log10({right} / {left})"]
    table = yield call("signal", "calculate", formulas=formulas)
    ranking = yield call("signal", "query", table, sort_by="percent", descending=True, columns=["region"])
    return {"percentages": column(table, "percent"), "ranking": ranking["list"], "right_over_left": table["db"]}


def power_over_time(p):
    raw = yield call("signal", "load", path=RECORDING)
    tenth = yield call("signal", "calculate", formulas=[f"seconds = {raw['handle']}.duration_s / 10"])
    blocks = yield call("signal", "epoch", raw, length=tenth["seconds"], channels=p["channels"])
    spectra = yield call("signal", "spectrum", blocks, segment=1)
    power = yield call("signal", "band_power", spectra, bands=[edges(p["band"])])
    formulas = [f"db = 10 * log10({p['band']['name']})", "minute = onset / 60"]
    levels = yield call("signal", "calculate", formulas=formulas, table=power["handle"])
    slopes = []
    for name in p["channels"]:
        line = yield call(
            "signal", "trend", y=f"{levels['handle']}.db[{name!r}]", x=f"{levels['handle']}.minute[{name!r}]"
        )
        slopes.append(f"{line['handle']}.slope")
    lines = yield call("signal", "calculate", formulas=[f"channel = {p['channels']}", f"slope = [{', '.join(slopes)}]"])
    top = yield call("signal", "query", lines, sort_by="abs(slope)", descending=True)
    name = cell(top, "channel")
    course = yield call("signal", "query", levels, where=f"channel == {name!r}", columns=["db"])
    figure = yield call("signal", "plot_spectrogram", raw, path="spectrogram.png", channel=name, band="1-40")
    return {"steepest": name, "slope": cell(top, "slope"), "course": course["list"], "figure": figure["path"]}


def correlation_matrix(p):
    raw = yield call("signal", "load", path=RECORDING)
    coupling = {"measure": "correlation", "band": edges(p["band"]), "channels": p["channels"], "trim": 2}
    matrix = yield call("signal", "connectivity", raw, matrix=True, **coupling)
    saved = yield call("signal", "export", matrix, path="correlation.npy", columns=column(matrix, "channel"))
    pairs = yield call("signal", "connectivity", raw, **coupling)
    closest = yield call("signal", "query", pairs, sort_by="value", descending=True, limit=1)
    return {
        "matrix_file": saved["path"],
        "closest_pair": [cell(closest, "channel"), cell(closest, "other")],
        "mean_correlation": pairs["mean_of_rows"]["value"],
    }


def phase_coupling(p):
    raw = yield call("signal", "load", path=RECORDING)
    coupling = {"band": edges(p["band"]), "seed": p["hub"], "channels": p["partners"], "trim": 2}
    plv = yield call("signal", "connectivity", raw, measure="plv", **coupling)
    wpli = yield call("signal", "connectivity", raw, measure="wpli", **coupling)
    widest = yield call("signal", "query", plv, sort_by=f"value - {wpli['handle']}.value", descending=True)
    return {"plv": column(plv, "value"), "wpli": column(wpli, "value"), "widest_gap": cell(widest, "channel")}
