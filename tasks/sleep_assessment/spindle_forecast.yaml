title: Foresee spindle activity in the coming half second
track: challenge
version: 2
family: recover a withheld channel or stretch
difficulty: hard
needs: {conditions: [sleep, whole_night], channels: {eeg: 1}, seconds: 540, longest: 5400}
per_recording: 3
ceiling: 55
instruction: >
  We want to play memory cues just as spindle activity is high, so the device has to see it coming. clips.npy is a NumPy array
  of clips by samples, numbered from 0, from one person's sleep: channel {channel}, at {sfreq} Hz, in µV. Each clip is the 2 s
  before a moment of decision, with its mean removed. The clips lie at least 1.5 s apart, and are shuffled. Moments at which the
  clip and what follows it span more than 500 µV were dropped as artefacts.

  We kept the 0.5 s of EEG that directly follows each clip, rounded to {samples} samples, and measured its power from 11 to 16
  Hz, both included, in a Hann-windowed periodogram. The quarter of the clips with the most power count as followed by a burst.

  Score every clip, higher for a likelier burst. Save a CSV table with the columns `clip` and `burst`, your score, as
  file_check/bursts.csv, and name it in your report. It is judged by the area under the ROC curve, where 0.5 earns nothing.
checks:
  - {id: bursts, unit: sequence, mode: auc, weight: 100, describe: the path of the table of scores}
