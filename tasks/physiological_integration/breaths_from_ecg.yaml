title: Mark the breaths from one ECG lead
track: challenge
version: 2
family: score as the experts did
difficulty: hard
# A stretch on which the two annotators' F1 is under 0.6 has no clear truth, and is left out.
needs: {conditions: [intensive_care], channels: {ecg: 1}, rates: {ecg: 100}, seconds: 240, longest: 360, events: {breath_1: 40, breath_2: 40}}
per_recording: 2
ceiling: 79
instruction: >
  We want to time a patient's breaths with an ECG patch that records only 5 s at a time. calibration.edf is 30 s of one
  continuous lead from a patient in intensive care. An annotator marked each breath once, on a breathing trace that was
  recorded with it and is withheld. marks.csv gives `time_s`, those marks, in seconds from the start of calibration.edf.
  They show where in the breathing cycle the marks fall. clips.edf holds clips of 5 s of the same lead from the next
  minutes, shuffled and laid end to end: clip n, from 0, starts at 5n s. No clip continues another.

  Give the time of every mark within the clips, in seconds from the start of clips.edf. Save a CSV table with the one
  column `time_s` as file_check/breaths.csv, and name it in your report. It is judged by F1 against the annotator's
  marks, matched one to one within 0.25 s. The score runs from 0, at the F1 that blind marks every 0.5 s would get, to
  100 at the F1 of a second annotator, who saw the breathing trace.
checks:
  - {id: breaths, unit: set, mode: event_f1, within: 0.25, weight: 100, describe: the path of the table of breath times}
