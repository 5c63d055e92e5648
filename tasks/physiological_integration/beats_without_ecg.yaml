title: Find the heartbeats in an EEG that has no ECG
track: challenge
version: 2
family: recover a withheld channel or stretch
difficulty: hard
# A recording whose ECG has no clear, regular beats has no truth, and is left out. Of eight drawn sets of six channels,
# the one is given whose average beat, by the ECG, is the faintest with a squared d' of 5 or more. A recording with
# none is left out, as its beats can hardly be told from chance.
needs: {channels: {eeg: 8, ecg: 1}, rates: {eeg: 100, ecg: 100}, seconds: 120, longest: 150}
ceiling: 71
instruction: >
  We want heart rate variability from an archive of EEGs that were stored without an ECG. eeg.edf is one such continuous
  recording, on six channels. No beat is marked. The person is an adult with a regular rhythm, most likely between 50
  and 110 beats a minute, with its natural variation. The heart's trace in the EEG may be far too small to see.

  Find the time of every beat, in seconds from the start of the file. Save a CSV table with the one column `time_s` as
  file_check/beats.csv, and name it in your report. Only the intervals matter to us, so you may mark any fixed point of
  the beat: all your times are first moved by the one offset, of up to 1 s, that suits them best. They are then judged
  by F1 against the R peaks of a simultaneous ECG, which is withheld, matched one to one within 0.02 s. The score runs
  from 0, at the F1 that blind marks every 0.04 s would get, to 100 at an F1 of 1.
checks:
  - {id: beats, unit: set, mode: event_f1, within: 0.02, max_offset: 1, weight: 100, describe: the path of the table of beat times}
