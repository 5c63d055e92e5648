title: Recover the heartbeats after the ECG lead came off
track: challenge
version: 2
family: recover a withheld channel or stretch
difficulty: hard
# A recording whose ECG has no clear, regular beats has no truth, and is left out. Of eight drawn sets of three channels,
# the one is given whose average beat, by the ECG, is the faintest with a squared d' of 3 or more. A recording with
# none is left out, as its beats can hardly be told from chance.
needs: {channels: {eeg: 8, ecg: 1}, rates: {eeg: 100, ecg: 100}, seconds: 60, longest: 63}
ceiling: 58
instruction: >
  We study heartbeat-evoked potentials with few electrodes, and must cope when the ECG lead comes off after 10 s.
  eeg.edf is about a minute of continuous EEG on three channels, in which the heart's trace may be far too small to see.
  beats.csv gives `time_s`, the time of each R peak in the first 10 s, in seconds from the start of eeg.edf. The rhythm
  stayed regular, with its natural variation.

  Recover the time of every R peak from 10 s to the end from the EEG. Save a CSV table with the one column `time_s`, on
  the same clock, as file_check/beats.csv, and name it in your report. It is judged by F1 against the R peaks of the
  real ECG, which is withheld, matched one to one within 0.02 s. The score runs from 0, at the F1 that blind marks every
  0.04 s would get, to 100 at an F1 of 1.
checks:
  - {id: beats, unit: set, mode: event_f1, within: 0.02, weight: 100, describe: the path of the table of beat times}
