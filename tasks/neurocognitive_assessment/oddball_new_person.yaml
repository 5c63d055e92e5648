title: Find a new person's oddball targets with no calibration
track: challenge
family: decode withheld conditions
difficulty: hard
# A test run is left out if over 20% of its seconds swing by more than 100 µV: single trials are lost in such noise.
needs: {conditions: [oddball], channels: {eeg: 4}, seconds: 100, events: {target: 15, standard: 60}, other_people: [2, 3]}
per_person: 2
version: 2
ceiling: 33
instruction: >
  We want a P300 interface that works the first time someone puts on our four-channel headset. Each person attended to
  rare targets in a stream of stimuli. other_1.edf to other_{people}.edf are one run each of earlier volunteers, and the
  CSV file of the same name gives each stimulus with `trial` (from 0), `onset_s` (seconds from the start of that file)
  and `target` (1 or 0). test.edf is a run of a new person, and test.csv gives only `trial` and `onset_s`. The EEG is as
  recorded, and nobody has checked the volunteers' runs for quality.
  With a forehead reference, as on a Muse headband, a target usually adds a negative peak of a few µV behind the ears
  (TP9, TP10), between 0.3 and 0.4 s after the stimulus.

  Score every test trial, higher for a likelier target. Save a CSV table with the columns `trial` and `target`, your
  score, as file_check/targets.csv, and name it in your report. It is judged by the area under the ROC curve, where 0.5
  earns nothing.
checks:
  - {id: target, unit: sequence, mode: auc, weight: 100, describe: the path of the table of scores}
