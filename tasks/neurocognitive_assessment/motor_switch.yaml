title: Tell a moved or imagined fist from a pause
track: challenge
family: decode withheld conditions
difficulty: hard
version: 2
# A run is left out if its 8-30 Hz power at C3 and C4 falls by under 5% after a cue: there is no response to detect.
needs:
  conditions: [movement, imagery]
  sites: [C3, Cz, C4]
  events: {left: 6, right: 6, pause: 12}
  more_runs: [1, 3]
per_person: 4
ceiling: 71
instruction: >
  A rehabilitation device should switch on only while its user works the hand. One person paused and, on cue, opened and
  closed either fist or imagined doing so; a run is of one kind or the other, and we do not say which. The electrodes
  lie over the motor cortex. Clips of 1.5 s start 0.5 s and 2.3 s after a cue or a pause began. calibration.edf has the
  clips of one or two runs, and calibration.csv also gives `run` and `active` (1 after a cue, 0 in a pause). test.edf
  has the clips of one or two other runs of that person, shuffled together. The EEG was filtered to 1-40 Hz and
  resampled to 100 Hz. Each EDF file holds clips laid end to end, each less its mean, and its CSV file gives `clip`
  (from 0) and `onset_s`, the clip's start in that file. Zeros after the last clip fill a file up to a whole second.

  Score every test clip, higher where it is likelier to be active. Save a CSV table with the columns `clip` and
  `active`, your score, as file_check/switch.csv, and name it in your report. It is judged by the area under the ROC
  curve, where 0.5 earns nothing.
checks:
  - {id: active, unit: sequence, mode: auc, weight: 100, describe: the path of the table of scores}
