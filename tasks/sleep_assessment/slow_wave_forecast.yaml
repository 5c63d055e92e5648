title: Forecast the slow waves for closed-loop stimulation
track: challenge
version: 2
family: recover a withheld channel or stretch
difficulty: medium
needs: {conditions: [sleep, deep_sleep, whole_night], channels: {eeg: 1}, seconds: 540, longest: 5400}
per_recording: 3
ceiling: 48
instruction: >
  Our device plays tones in step with the slow waves of sleep. It has a delay, so it must know where the EEG is about to go.
  clips.npy is a NumPy array of clips by samples, numbered from 0, from one person's sleep: channel {channel}, at {sfreq} Hz, in
  µV. Each clip is the 3 s before a moment of decision, with its mean removed. The clips lie more than a second apart, and are
  shuffled. Moments at which the clip and what follows it span more than 500 µV were dropped as artefacts.

  For each clip, forecast the mean of the same signal, with no further filter, over the first and over the second tenth of a
  second after its end, in µV and relative to the same removed mean. Rounded to whole samples, the first tenth is the {first}
  samples after the clip, and the second the {second} after those. Save a CSV table with the columns `clip`, `first` and
  `second` as file_check/forecast.csv, and name it in your report. It is judged by the share of the variance over clips that it
  explains (1 minus the mean squared error over the variance), averaged over the two columns.
checks:
  - {id: forecast, unit: artifact, mode: explained_variance, weight: 100, describe: the path of the table of forecasts}
