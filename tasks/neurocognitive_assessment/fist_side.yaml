title: Decode which fist was moved or imagined
track: challenge
family: decode withheld conditions
difficulty: hard
version: 2
needs:
  conditions: [movement, imagery]
  sites: [C3, Cz, C4]
  events: {left: 6, right: 6}
  more_runs: [1, 3]
per_person: 4
ceiling: 69
instruction: >
  We are building a motor interface with electrodes over the motor cortex only. On each cue, one person opened and
  closed the left or the right fist, or imagined doing so; a run is of one kind or the other, and we do not say which.
  Clips of 1.5 s start 0.5 s and 2.3 s after a cue. calibration.edf has the clips of one or two runs, and
  calibration.csv also gives `run` and `right` (1 for the right fist, 0 for the left). test.edf has the clips of one or
  two other runs of that person, shuffled together. The EEG was filtered to 1-40 Hz and resampled to 100 Hz. Each EDF
  file holds clips laid end to end, each less its mean, and its CSV file gives `clip` (from 0) and `onset_s`, the clip's
  start in that file. Zeros after the last clip fill a file up to a whole second.

  Score every test clip, higher where the right fist is likelier. Save a CSV table with the columns `clip` and `right`,
  your score, as file_check/fists.csv, and name it in your report. It is judged by the area under the ROC curve, where
  0.5 earns nothing.
checks:
  - {id: right, unit: sequence, mode: auc, weight: 100, describe: the path of the table of scores}
