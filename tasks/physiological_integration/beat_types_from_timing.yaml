title: Type the beats from their timing alone
track: challenge
version: 2
family: score as the experts did
difficulty: hard
# A drawn quarter of an hour, since whole public records can be known by their length.
# One with fewer than 15 ectopic beats gives no stable kappa, and is left out.
needs: {conditions: [ambulatory, noisy_ecg], channels: {ecg: 1}, seconds: 900, longest: 900}
per_recording: 2
ceiling: 87
instruction: >
  Our chest strap stores only the times of beats, and we want to know how much of a cardiologist's reading survives.
  beats.csv gives `beat`, from 0, and `time_s` for every beat in 15 minutes of one patient's ambulatory ECG. The
  waveform is withheld. The patient has ectopic beats, and may have runs, bigeminy or atrial fibrillation.

  Label each beat as the cardiologists did: N for a normally conducted or bundle branch block beat, also during atrial
  fibrillation, or a supraventricular escape beat; S for a supraventricular premature beat, aberrant or not; V for a
  ventricular beat. Fusion, paced and unclassified beats are not scored. Save a CSV table with the columns `beat` and
  `type` as file_check/types.csv, and name it in your report. It is judged by Cohen's kappa over the three types.
checks:
  - {id: types, unit: categorical, mode: graded_kappa, weight: 100, describe: the path of the table of beat types}
