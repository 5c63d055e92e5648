import numpy as np
import pytest

from bbcore.base.errors import UsageError
from bbcore.checks.decoding import compare_tables
from bbcore.recordings.readers.delimited import read_table
from bbcore.triage.preview_job import preview
from recording_files import SINE_SD, column, inspect, mind_monitor_text, openbci_text, sine

KEPT = np.r_[0:500, 1500:2000]


def table(tmp_path, text, **options):
    (tmp_path / "a.csv").write_text(text, "utf-8")
    return inspect(tmp_path / "a.csv", **options)


def with_clock(heading, cell, kept=KEPT):
    return f"{heading},C3\n" + "".join(
        f"{cell(at)},{value:.2f}\n" for at, value in zip(kept, sine()[kept], strict=True)
    )


@pytest.mark.parametrize(
    ("heading", "cell"),
    [
        ("timestamps", lambda at: f"{1614722400 + at / 100:.2f}"),
        ("time (ms)", lambda at: at * 10),
        ("Timestamp", lambda at: 1614722400000 + at // 10 * 100),
        ("lsl_timestamp", lambda at: f"{77 + at / 100:.2f}"),
        ("t", lambda at: at),
        ("sample", lambda at: at + 1),
        ("Zeit", lambda at: f"2021-03-02 22:00:{at / 100:05.2f}"),
        ("clock", lambda at: f"23:59:{50 + at / 100:05.2f}" if at < 1000 else f"00:00:{at / 100 - 10:05.2f}"),
    ],
)
def test_lost_samples_keep_their_place(tmp_path, heading, cell):
    found = table(tmp_path, with_clock(heading, cell), sfreq=100, unit=["uV"])
    assert (found["stretches"], column(found, "missing_s")["C3"]) == ([[0, 5], [15, 20]], 10)
    assert column(found, "sd")["C3"] == pytest.approx(SINE_SD, abs=0.01)
    assert any("10 s of samples are missing" in note for note in found["notes"])


@pytest.mark.parametrize(
    "cell",
    [
        lambda at: at // 100,
        lambda at: f"{at / 100:.1f}",
        lambda at: max(at, 880 if 800 < at < 880 else 0) / 100,
        lambda at: at / 100 + np.sin(at // 12) * 0.03,
    ],
)
def test_coarse_late_or_jittery_timestamps_are_no_loss(tmp_path, cell):
    assert table(tmp_path, with_clock("time (s)", cell, np.arange(1950)), sfreq=100, unit=["uV"])["stretches"] == [
        [0, 19.5]
    ]


@pytest.mark.parametrize("sfreq", [50, 104, 128, 200])
def test_a_rate_that_the_time_column_contradicts_is_refused(tmp_path, sfreq):
    with pytest.raises(UsageError, match=f"implies 100 Hz, not {sfreq} Hz"):
        table(tmp_path, with_clock("time", lambda at: at / 100, np.arange(2000)), sfreq=sfreq, unit=["uV"])


@pytest.mark.parametrize("headed", [True, False])
def test_openbci_needs_no_flags(tmp_path, headed):
    found = table(tmp_path, openbci_text(headed=headed) + "232, 1.")
    eeg = [(one["sfreq"], round(one["sd"], 1), one["bad"]) for one in found["channels"] if one["unit"] == "µV"]
    assert (eeg, found["duration_s"]) == ([(250, 35.4, False)] * 2, 4)
    named = table(tmp_path, openbci_text(headed=headed), names=["O1", "O2"], unit=["uV"])
    assert [name for name, kind in column(named, "type").items() if kind == "eeg"] == ["O1", "O2"]


def test_openbci_losses_show_in_its_counter_and_its_timestamps(tmp_path):
    found = table(tmp_path, openbci_text([*range(250), *range(260, 1000), *range(2000, 3000)]))
    assert found["stretches"] == [[0, 1], [1.04, 4], [8, 12]]


def test_mind_monitor_gives_its_raw_eeg_and_its_markers(tmp_path):
    found = table(tmp_path, mind_monitor_text())
    assert column(found, "sd") == pytest.approx(dict.fromkeys(["TP9", "AF7", "AF8", "TP10"], SINE_SD), abs=0.01)
    assert (found["duration_s"], found["onsets"]) == (4, {"1": [2]})
    with pytest.raises(UsageError, match=r"implies 1 Hz.*Constant"):
        table(tmp_path, mind_monitor_text(rate=1))


def test_a_quoted_line_break_is_part_of_its_cell(tmp_path):
    found = table(tmp_path, 'time (s);"Cz\n(uV)";note\n0;1;"eyes\n\n# open; ""wide"""\n0,5;2;x\n1;6;y\n')
    assert (column(found, "mean"), found["duration_s"]) == ({"Cz": 3}, 1.5)
    with pytest.raises(UsageError, match="line 2: a quote is opened and not closed"):
        table(tmp_path, 'time (s),Cz (uV),note\n0,1,"open\n1,2,x\n2,3,"shut"\n')


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("separator", ",;\t")
def test_a_table_that_is_scored_is_previewed_with_the_same_cells(tmp_path, encoding, separator):
    rows = [["site", "µV", "with"], ["C3", "1.5", "C4|Cz"], ["% O1", "2", "O2|Oz"]]
    (path := tmp_path / "a.csv").write_text("\r\n".join(map(separator.join, rows)), encoding)
    (reference := tmp_path / "b.csv").write_text("\n".join(map(",".join, rows)), "utf-8")
    assert compare_tables(path, reference, 0, 0).score == 1
    assert preview(str(path), 0, 0, 10)["rows"] == rows


def test_a_signal_is_never_dropped_for_how_its_numbers_are_written(tmp_path):
    found = table(tmp_path, "TIME (S);C3 (\u039cV);C4 (uV)\n0;1 200,5;1'000\n1;-1\u00a0100,5;2'000\n")
    assert (column(found, "mean"), set(column(found, "unit").values())) == ({"C3": 50, "C4": 1500}, {"µV"})
    with pytest.raises(UsageError, match="line 2: '5 uV' is not a number"):
        table(tmp_path, "time (s),C3,C4\n0,1,5 uV\n1,2,6 uV\n", unit=["uV"])


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize(
    ("cell", "value"), [("7", 7), (" 7 ", 7), ("\u20037", 7), ("'7'", 7), ('"7"', 7), ("1 007", 1007), ("NA", np.nan)]
)
def test_a_cell_far_down_a_plain_table_is_read_as_one_at_its_top(tmp_path, separator, cell, value):
    plain, odd = f"1.5{separator}2.5\n" * 300, f"{cell}{separator}2.5\n"
    for body, row in ((odd + plain, 0), (plain + odd, 300)):
        (tmp_path / "a.csv").write_text(f"C3{separator}C4\n{body}", "utf-8")
        found = read_table(tmp_path / "a.csv")
        assert found.columns[0].cells[row] == cell.strip().strip("'\"")
        np.testing.assert_array_equal(found.numbers(found.columns[0]), np.insert(np.full(300, 1.5), row, value))
