title: Recover the heartbeats from a breathing channel
track: challenge
version: 2
family: recover a withheld channel or stretch
difficulty: hard
# The heart shows in impedance traces, not in airflow or the simulator's belt, so this asks for intensive care.
# A recording whose ECG has no clear, regular beats has no truth, and is left out. So is a stretch whose average beat,
# by the ECG, has a squared d' under 1.5 in the breathing channel, where it can hardly be told from chance.
needs: {conditions: [intensive_care], channels: {ecg: 1, resp: 1}, rates: {ecg: 100, resp: 50}, seconds: 150, longest: 183}
per_recording: 2
ceiling: 66
instruction: >
  We are testing whether short readings of chest impedance can time the heart. calibration.edf is 10 s of one
  intensive-care patient's continuous impedance trace, in the monitor's units, which may clip. marks.csv gives `time_s`,
  the time of each R peak of the ECG in it, in seconds from its start. clips.edf holds clips of 2 s of the same trace
  from the next three minutes, shuffled and laid end to end: clip n, from 0, starts at 2n s. No clip continues another.
  The rhythm stayed regular, though its rate may drift and a few beats may come early.

  Recover the time of every R peak within the clips, in seconds from the start of clips.edf. Save a CSV table with the
  one column `time_s` as file_check/beats.csv, and name it in your report. It is judged by F1 against the R peaks of the
  withheld ECG, matched one to one within 0.03 s. The score runs from 0, at the F1 that blind marks every 0.06 s would
  get, to 100 at an F1 of 1.
checks:
  - {id: beats, unit: set, mode: event_f1, within: 0.03, weight: 100, describe: the path of the table of beat times}
