import pytest

from bbcore.base.errors import UsageError
from recording_files import eeg, inspect, sine, write_edf

LATE = [[300, 360, "W"], [360, 420, "N2"], [420, 480, "REM"]]
STAGES = ["W", "W", "N2", "N2", "REM", "REM"]


def rows(heading, cells, stages=STAGES):
    return "".join(
        f"{cell},{stage}\n" for cell, stage in [*[(heading, "stage")] * bool(heading), *zip(cells, stages, strict=True)]
    )


def night(tmp_path, text=None, **header):
    """Ten minutes from 23:54:00."""
    if text:
        (tmp_path / "a_hypnogram.csv").write_text(text)
    header = {"time": "23.54.00"} | header
    return inspect(write_edf(tmp_path / "a.edf", [eeg(samples=sine(600, 25))], duration=30, **header))


CLOCK = ["23:59:00", "23:59:30", "00:00:00", "00:00:30", "00:01:00", "00:01:30"]


@pytest.mark.parametrize(
    "text",
    [
        rows("epoch", range(11, 17)),
        rows("Epoch #", range(11, 17)),
        rows("", range(11, 17)),
        rows("time", CLOCK),
        rows("Uhrzeit", CLOCK),
        rows("", CLOCK),
        rows("Time [hh:mm:ss]", [cell[:5] for cell in CLOCK]),
        rows("start_time", ["11:59:00 PM", "11:59:30 PM", "12:00:00 AM", "12:00:30 AM", "12:01:00 AM", "12:01:30 AM"]),
        rows("timestamp", [f"2021-03-0{2 + (cell < '1')}T{cell}" for cell in CLOCK]),
        rows("timestamp", [f"0{2 + (cell < '1')}/03/2021 {cell}" for cell in CLOCK]),
        rows("time", ["00:05:00", "00:05:30", "00:06:00", "00:06:30", "00:07:00", "00:07:30"]),
        rows("onset (min)", [5, 5.5, 6, 6.5, 7, 7.5]),
        rows("onset_ms", range(300_000, 480_000, 30_000)),
        rows("time", ["23:59:00", "00:00:00", "00:01:00", "00:02:00"], ["W", "N2", "REM", "W"]),
        rows("onset", [300, 360, 420, 480], ["W", "N2", "REM", "REM"]),
        rows("epoch", [11, 13, 15, 17], ["W", "N2", "REM", "?"]),
        rows("start,end", ["23:59:00,00:00:00", "00:00:00,00:01:00", "00:01:00,00:02:00"], STAGES[::2]),
        rows("time,duration", ["23:59:00,01:00", "00:00:00,00:01:00", "00:01:00,1:00"], STAGES[::2]),
        "Start time: 23:59:00\n" + "\n".join(STAGES),
    ],
)
def test_a_table_is_placed_by_what_it_states(tmp_path, text):
    assert night(tmp_path, text)["stages"] == LATE


def test_missing_epochs_are_unscored(tmp_path):
    assert night(tmp_path, rows("epoch", [1, 2, 3, 7, 8, 9]))["stages"] == [
        [0, 60, "W"],
        [60, 90, "N2"],
        [180, 210, "N2"],
        [210, 270, "REM"],
    ]


def test_elapsed_times_from_zero_are_no_times_of_day(tmp_path):
    for cells in (["0:00", "0:30", "1:00"], ["00:00:00", "00:00:30", "00:01:00"]):
        assert night(tmp_path, rows("time", cells, STAGES[:3]))["stages"] == [[0, 60, "W"], [60, 90, "N2"]]


def test_a_list_of_changes_gives_each_stage_its_length(tmp_path):
    (path := tmp_path / "a.csv").write_text(
        rows("time", ["23:00:00", "23:10:00", "00:40:00", "01:00:00"], ["W", "N2", "R", "W"])
    )
    assert inspect(path)["stage_minutes"] == {"W": 10, "N1": 0, "N2": 90, "N3": 0, "REM": 20}


@pytest.mark.parametrize(
    ("header", "stages"),
    [
        ({"time": "23.59.00"}, LATE),
        ({"time": "00.00.10", "date": "03.03.21"}, [[370, 430, "W"], [430, 490, "N2"], [490, 550, "REM"]]),
        ({"time": "23.53.00"}, [[0, 60, "N2"], [60, 120, "REM"]]),
        ({"time": "00.00.00", "date": "01.01.85"}, [[0, 60, "W"], [60, 120, "N2"], [120, 180, "REM"]]),
        ({"time": "23.59.00", "date": "09.03.21"}, []),
    ],
)
def test_an_edf_hypnogram_is_placed_by_its_header(tmp_path, header, stages):
    notes = [(60 * at, 60, f"Sleep stage {stage}") for at, stage in enumerate("W2R")]
    write_edf(tmp_path / "a-Hypnogram.edf", [], 1, notes=notes, duration=0, **header)
    found = night(tmp_path)
    assert found["stages"] == stages
    assert stages or "do not overlap" in found["notes"][0]


def test_a_signal_may_hold_its_own_changes_of_stage(tmp_path):
    notes = [(300 + 60 * at, 0, f"Sleep stage {stage}") for at, stage in enumerate("W2RW")]
    assert night(tmp_path, notes=notes)["stages"] == LATE


def test_times_of_day_cannot_place_a_hypnogram_on_a_signal_that_has_no_start(tmp_path):
    found = night(tmp_path, rows("time", CLOCK), time="00.00.00", date="01.01.85")
    assert (found["stages"], found["hypnogram"]) == ([], None)
    assert "the signal states no start" in found["notes"][0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (rows("time", ["22:00:00", "22:00:30", "22:00:10", *CLOCK[:3]]), "line 4: the time must be later"),
        (rows("time", range(0, 120, 20)), "not 30 s apart"),
        (rows("epoch", [1, 2, 3, 6], ["W", "N1", "N2", "N3"]), "not 30 s apart"),
        (rows("position", [0, 30, 60, 300, 330, 360]), "'position' may place the rows"),
        (rows("onset,duration", ["0,1e9"], ["W"]), "which is the limit"),
    ],
)
def test_rows_that_cannot_be_placed_are_refused(tmp_path, text, cause):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(UsageError, match=cause):
        inspect(tmp_path / "a.csv")
