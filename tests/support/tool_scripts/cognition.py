"""Steps that the neurocognitive scripts share."""

from tool_scripts import RECORDING, call

_REST_AND_TASK = ("input/rest.edf", "input/task.edf")


def _do(tool, source=None, **arguments):
    return (yield call("cognition", tool, source, **arguments))


def _calculate(*formulas, **arguments):
    return (yield from _do("calculate", formulas=list(formulas), **arguments))


def _listed(table, column, **arguments):
    return (yield from _do("query", table, columns=[column], **arguments))["list"]


def _top(table, columns, by):
    """These cells of the row where the formula `by` is highest."""
    row = yield from _do("query", table, sort_by=by, descending=True, limit=1, columns=columns)
    return row["rows"][0]


def _powers(source, bands, **arguments):
    spectrum = yield from _do("spectrum", source, **arguments)
    return (yield from _do("band_power", spectrum, bands=bands))


def _regional(epochs, bands, channels, **arguments):
    """The handle of each epoch's power, averaged over the channels."""
    powers = yield from _powers(epochs, bands, channels=channels, **arguments)
    return (yield from _do("aggregate", powers, by=["epoch"]))["handle"]


def _windows(path, length, **arguments):
    raw = yield from _do("load", path=path)
    return (yield from _do("epoch", raw, length=length, **arguments))


def _with_events():
    raw = yield from _do("load", path=RECORDING)
    return raw, (yield from _do("events", raw))


def _trials(raw, events, label, tmin, tmax, **arguments):
    where = f"label == '{label}'"
    return (
        yield from _do("epoch_events", raw, events=events["handle"], where=where, tmin=tmin, tmax=tmax, **arguments)
    )


def _answered(events, stimulus, response, longest):
    rule = {"where": f"label == '{stimulus}'", "other_where": f"label == '{response}'", "max_delay": longest}
    return (yield from _do("pair_events", events, other=events["handle"], **rule))
