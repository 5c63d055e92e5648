title: Recover lost stimulus markers from the evoked responses
track: challenge
family: recover a withheld channel or stretch
difficulty: hard
version: 3
# Left out: runs whose stimuli pause, or come so regularly that counting on would find them, and runs in which over 30%
# of the seconds swing by more than 100 µV.
needs: {conditions: [oddball], channels: {eeg: 4}, seconds: 110, longest: 240, events: {standard: 60}}
per_recording: 2
per_person: 4
ceiling: 49
instruction: >
  The marker stream dropped out during an evoked-potential experiment, and we would like to save the run. recording.edf
  holds four EEG channels as recorded, with their artefacts. Stimuli came one after another up to the end of the file,
  with no pause. The intervals between them were drawn at random, from one distribution throughout. markers.csv gives,
  in `onset_s`, every marker of the first {known} s, in seconds from the start of the file. All later markers are lost.

  Estimate the time of each lost marker, from {known} s to the end of the file, on the same clock. Save a CSV table with
  the one column `onset_s` as file_check/markers.csv, and name it in your report. It is judged by F1, with your times
  matched one to one to the true markers within 0.05 s. The score runs from 0, at the F1 that a mark every 0.1 s would
  get, to 100 at an F1 of 1.
checks:
  - {id: markers, unit: set, mode: event_f1, within: 0.05, weight: 100, describe: the path of the table of marker times}
