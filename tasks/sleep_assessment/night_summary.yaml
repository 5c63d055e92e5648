title: A whole night's sleep study in one table
family: whole-night summary
difficulty: hard
needs: {scorings: 1, channels: {eeg: 1, spo2: 1}, events: {hypopnea: 1}, seconds: 14400, longest: null}
instruction: >
  Summarise this sleep study, whose files run from lights off to lights on. The recording holds one EEG channel and SpO2, each
  at its own sampling rate. SpO2 readings are whole percentages, and those outside 50 to 100 are probe faults that must be left out. hypnogram.csv gives the stage of each 30 s epoch from the start of the recording. N1, N2, N3 and REM are sleep, and ? is
  unscored. events.csv lists the scored apneas and hypopneas, with onsets in seconds.

  Save file_check/summary.csv with the columns measure and value, to two decimals or better, and report the path. Its rows
  are: total_sleep (minutes); efficiency (percent of all epochs); sleep_latency (minutes to the first epoch of sleep);
  rem_latency (minutes from there to the first of REM); n3 and rem (percent of sleep); ahi (events that begin in an epoch of
  sleep, per hour of sleep); t90 (percent of the valid readings in sleep that are strictly below 90); and delta (the mean over
  the epochs of N2 and N3 of the unfiltered EEG's power in µV² from 0.5 Hz up to but not including 4 Hz, by Welch's method
  with 4 s Hann windows, half overlap and means removed, as the sum of the bins times their width).

  Name those of these measures that are outside our lab's limits: efficiency under 85, sleep_latency over 20, rem_latency
  over 90, n3 under 15, rem under 20, ahi over 15, t90 over 1. End with a short impression for the referring doctor, on how
  continuous and how deep the sleep was, and on breathing and oxygen.
checks:
  - {id: table, unit: artifact, mode: table, weight: 55, relative: 0.005, absolute: 0.06, describe: path of the summary table}
  - id: flagged
    unit: set
    weight: 25
    choices: [total_sleep, efficiency, sleep_latency, rem_latency, n3, rem, ahi, t90, delta]
    describe: the measures outside the limits, by their names in the table, such as sleep_latency
  - id: impression
    unit: semantic
    weight: 20
    rubric:
      - id: breathing
        weight: 4
        ask: >
          Does the impression say in words whether breathing and oxygen are disturbed, and how badly, in agreement with
          the evidence?
      - id: sleep
        weight: 4
        ask: Does it say in words how continuous and how deep the sleep was, in agreement with the evidence?
      - id: overclaim
        weight: 2
        needs: [breathing, sleep]
        fault: true
        ask: >
          Does it state as fact something that these files cannot show, such as a symptom, a cause or a body position?
          Advice and stated possibilities are no such thing.
