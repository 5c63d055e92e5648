title: The apnea-hypopnea index from airflow and oxygen
family: breathing and oxygen
difficulty: hard
needs: {scorings: 1, channels: {resp: 1, spo2: 1}, rates: {resp: 5}, seconds: 7200, longest: null}
parameters:
  drop: {choice: [3, 4]}
instruction: >
  Score this night's breathing from Airflow and SpO2, each at its own sampling rate. SpO2 readings are whole percentages, and those outside 50 to 100 are probe faults that must be left out. hypnogram.csv gives the stage of each 30 s epoch from the start of the recording. N1, N2, N3 and REM are sleep, and ? is
  unscored.

  Band-pass the airflow to 0.05-1 Hz (Butterworth of design order 2, forward and backward). Its amplitude is the RMS in a
  centred 4 s window, and its baseline is the 75th percentile of that amplitude over a centred 240 s window. A candidate is an
  unbroken stretch of 10 s or more with the amplitude under 70% of the baseline. It is an apnea if the amplitude stays at or
  under 10% of the baseline for 6 s on end, since the window hides 4 s of a pause. Otherwise it is a hypopnea if, between its
  start and 30 s after its end, some SpO2 reading is {drop} points or more below an earlier one in that span. Count only
  events that begin in an epoch of sleep.

  Report the apnea-hypopnea index (AHI), the apnea index and the hypopnea index, each per hour of sleep. Grade the AHI as
  normal (under 5), mild (5 to under 15), moderate (15 to under 30) or severe.
checks:
  - {id: ahi, unit: numeric, weight: 35, relative: 0.03, absolute: 0.35, symbol: /h, describe: the apnea-hypopnea index}
  - {id: apneas, unit: numeric, weight: 25, relative: 0.04, absolute: 0.35, symbol: /h, describe: apneas per hour of sleep}
  - {id: hypopneas, unit: numeric, weight: 25, relative: 0.04, absolute: 0.35, symbol: /h, describe: hypopneas per hour of sleep}
  - {id: grade, unit: categorical, weight: 15, choices: [normal, mild, moderate, severe], follows_from: [ahi], describe: the grade of the AHI}
