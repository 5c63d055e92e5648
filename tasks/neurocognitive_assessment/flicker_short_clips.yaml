title: Tell two flicker rates apart in half a second
track: challenge
family: decode withheld conditions
difficulty: medium
version: 2
needs: {conditions: [flicker], channels: {eeg: 4}, seconds: 100, events: {flicker_20_hz: 10, flicker_30_hz: 10}}
per_recording: 3
ceiling: 49
instruction: >
  We want a flicker-driven interface that answers in half a second, on four EEG channels and with no calibration. One
  person looked at a pattern that flickered at 20 Hz in some trials and at 30 Hz in others. test.edf holds clips of 0.5
  s from one run, several from each trial, in shuffled order. They do not overlap or touch, and they start at random
  times after the flicker began. The EEG was filtered to 1-40 Hz and resampled to 100 Hz. The file holds clips laid end
  to end, each less its mean, and test.csv gives `clip` (from 0) and `onset_s`, the clip's start in that file. Zeros
  after the last clip fill the file up to a whole second. Artefacts were left in.

  Score every clip, higher where 20 Hz is likelier. Save a CSV table with the columns `clip` and `slow`, your score, as
  file_check/flicker.csv, and name it in your report. It is judged by the area under the ROC curve, where 0.5 earns
  nothing.
checks:
  - {id: slow, unit: sequence, mode: auc, weight: 100, describe: the path of the table of scores}
