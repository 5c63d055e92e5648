"""A cell for each instruction of the sample tree. `paths` holds the files that the query names."""

PRELUDE = """
import json, os, mne, numpy as np
from scipy.signal import welch
mne.set_log_level("error")
def edf(): return mne.io.read_raw_edf(paths[0], preload=True, infer_types=True)
def spectrum(data, rate=128): return welch(data, rate, nperseg=int(2 * rate))
def band(f, p, low, high): return p[..., (f >= low) & (f <= high)].sum(-1)
NAMES = ["W", "N1", "N2", "N3", "R"]
"""

SOLUTIONS = {
    "channel-averaged spectrum": """
raw = edf(); f, p = spectrum(raw.get_data()); peak = f[p.mean(0).argmax()]
top = [raw.ch_names[i] for i in np.argsort(-band(f, p, 8, 13))[:3]]
answer = dict(peak_hz=peak, band="alpha" if 8 <= peak <= 13 else "other", top_channels=top)
""",
    "Keep channels": """
raw = edf().pick(["C3", "C4", "O1", "O2"]).crop(0, 10, include_tmax=False).filter(1, 30).set_eeg_reference()
raw.save("file_check/clean_raw.fif"); np.save("file_check/clean.npy", raw.get_data())
answer = dict(fif_path="/workspace/file_check/clean_raw.fif", npy_path=os.path.abspath("file_check/clean.npy"))
""",
    "Plot the power": """
import matplotlib.pyplot as plt
plt.plot(*spectrum(edf().get_data("O1")[0])); plt.savefig("file_check/o1_psd.png")
answer = dict(image_path="file_check/o1_psd.png")
""",
    "how long this recording": 'answer = dict(status="fine" if os.path.exists(paths[0]) else "unavailable")',
    "sampling rate in Hz": 'answer = dict(sfreq_hz=edf().info["sfreq"])',
    "Rows are F3 and F4": """
left, right = band(*spectrum(np.load(paths[0])), 8, 13)
answer = dict(asymmetry=float(np.log(right / left)), side="right" if right > left else "left", interpretation="Weak.")
""",
    "pulse waveform": """
raw, pulse = edf(), np.load(paths[1]).ravel(); f, p = spectrum(raw.get_data())
rate = np.fft.rfftfreq(len(pulse), 1 / 128)[np.abs(np.fft.rfft(pulse - pulse.mean())).argmax()]
answer = dict(bpm=60 * rate, peak_hz=f[p.mean(0).argmax()], channels=raw.ch_names)
""",
    "The labels give": """
stages = [NAMES[int(code)] for code in np.load(paths[1])]
answer = dict(tst_min=sum(s != "W" for s in stages) / 2, stages=sorted(set(stages)), first_seen=stages)
""",
    # Each simulated stage is one sine.
    "Assign W, N1": """
raw = edf(); f, p = spectrum(raw.get_data()[0].reshape(10, -1), raw.info["sfreq"])
typical = dict(W=10, N1=6, N2=13, N3=1.5, R=5)
answer = dict(hypnogram=[min(typical, key=lambda s: abs(typical[s] - peak)) for peak in f[p.argmax(1)]])
""",
}
