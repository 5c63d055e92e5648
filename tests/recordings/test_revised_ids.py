"""An instance that a misread had made wrong has a new id, and every other has the id that it had."""

import random

import bbcore
from bbcore.recordings.datasets.adding import add_dataset
from bbcore.recordings.readers.options import ReadingOptions
from bbcore.runner.selection import select_instances
from recording_files import Signal, pulses, write_edf

# As version 0.1.0 gives them for these files.
FIRST_IDS = {
    "bids_bad": ["band_power-01cfd85d18", "band_power-6997a55985"],
    "bids_eog": ["band_power-048c2a2c41", "band_power-74b849c338"],
    "bids_good": ["band_power-3dc2ea63bf", "band_power-4ff16b98ab"],
    "comma": ["band_power-a5c41d20e6", "band_power-f0420333b4"],
    "comma_ecg": ["band_power-25e3903f6e", "band_power-b185c4035e"],
    "idle_status": ["band_power-8bb5c2b68a", "band_power-ca2e7aa9de"],
    "late": ["band_power-6ed7f46548", "band_power-a362d1d860", "stage_spectra-7779f451a6"],
    "no_unit": ["band_power-01d972f53f", "band_power-650e31b006"],
    "on_time": ["band_power-c66dc5bcea", "band_power-ea2275c14a", "stage_spectra-956a10fcbb"],
    "plain": ["band_power-6b601f2364", "band_power-fd8e70db84"],
    "wrong_unit": ["band_power-14e9014d48", "band_power-4c12946809"],
}


def write_datasets(folder):
    """The samples are whole numbers from a seed, so the checksums never change."""

    def signals(seed, names=("F3", "C3", "O1", "O2"), seconds=70, **fields):
        noise = random.Random(seed)
        return [
            Signal(name, [int(noise.random() * 600 * (1 + at // 100_000)) for at in range(100 * seconds)], **fields)
            for name in names
        ]

    def bids(name, seed, last_row):
        write_edf(folder / name / "sub-1_task-rest_eeg.edf", signals(seed), 70)
        rows = ["name type status", "F3 EEG good", "C3 EEG good", "O1 EEG good", last_row]
        (folder / name / "sub-1_task-rest_channels.tsv").write_text("\n".join(rows).replace(" ", "\t"))

    def scored(name, seed, first_epoch):
        write_edf(folder / name / "a.edf", signals(seed, ["C3"], 7500), 7500)
        stages = [stage for stage in ("W", "N1", "N2", "N3", "REM") for _ in range(48)]
        rows = "".join(f"{number},{stage}\n" for number, stage in enumerate(stages, first_epoch))
        (folder / name / "a_hypnogram.csv").write_text("epoch,stage\n" + rows)

    write_edf(folder / "plain/a.edf", signals(0), 70)
    write_edf(folder / "comma/a.edf", signals(1, ranges=("-3276,8", "3276,7", "-32768", "32767")), 70)
    write_edf(folder / "wrong_unit/a.edf", signals(2) + signals(3, ["Cz"], unit="mV"), 70)
    write_edf(folder / "no_unit/a.edf", signals(4) + signals(5, ["Cz"], unit=""), 70)
    write_edf(folder / "comma_ecg/a.edf", signals(6) + signals(7, ["ECG"], ranges=("-1,5", "900", "0", "999")), 70)
    status = Signal("Status", pulses([(2, 0xFF01)], 0xFF00, 70), "", ("-8388608", "8388607") * 2)
    write_edf(folder / "idle_status/a.bdf", [*signals(8), status], 70, bdf=True)
    bids("bids_good", 9, "O2 EEG good")
    bids("bids_bad", 10, "O2 EEG bad")
    bids("bids_eog", 11, "O2 EOG good")
    scored("on_time", 12, 1)
    scored("late", 13, 11)


def ids(*names):
    found = {}
    for one in select_instances(bbcore.RunSpec(datasets=names, tasks=["band_power", "stage_spectra"])):
        found.setdefault(one.dataset, set()).add(one.id)
    return found


def test_only_the_instances_that_a_misread_changed_have_new_ids(tmp_path, monkeypatch):
    monkeypatch.setenv("BBTUI_DATA", str(tmp_path / "data"))
    write_datasets(tmp_path / "files")
    for name in FIRST_IDS:
        add_dataset(tmp_path / "files" / name, name, ReadingOptions())
    now = ids(*FIRST_IDS)
    for name in ("plain", "no_unit", "comma_ecg", "idle_status", "bids_good", "on_time"):
        assert now[name] == set(FIRST_IDS[name]), name
    for name in ("comma", "wrong_unit", "bids_bad", "bids_eog", "late"):
        assert len(now[name]) == len(FIRST_IDS[name]), name
        kept = {one for one in FIRST_IDS[name] if name == "late" and one.startswith("band_power")}
        assert now[name] & set(FIRST_IDS[name]) <= kept, name

    # A channel that is marked as bad later is out at once, and no cached instance has it.
    table = tmp_path / "files/bids_good/sub-1_task-rest_channels.tsv"
    table.write_text(table.read_text().replace("O2\tEEG\tgood", "O2\tEEG\tbad"))
    assert not ids("bids_good")["bids_good"] & now["bids_good"]
