title: Name the sites of channels that lost their labels
track: challenge
family: restore
difficulty: hard
version: 2
needs:
  conditions: [rest, eyes_open]
  sites: [Fp1, Fp2, F7, F3, Fz, F4, F8, T7, C3, Cz, C4, T8, P7, P3, Pz, P4, P8, O1, O2]
  seconds: 30
  longest: 120
  other_people: [5, 5]
per_person: 1
ceiling: 74
instruction: >
  A faulty export kept only 11 of the 19 channels of six people's EEG previews, and lost most of their names. person_0.csv to
  person_5.csv hold 2 s each, in µV at 80 Hz, high-passed at 1 Hz and against the average of the 11, with `sample` counting
  from 0. Fz, T7 and O2 kept their names. The other eight columns have numbers, from 0 to 47 over the six files. In each file
  they are a new random choice, in a random order and with no site twice, from Fp1, Fp2, F7, F3, F4, F8, C3, Cz, C4, T8, P7,
  P3, Pz, P4, P8 and O1 of the 10-20 system. The people were awake and at rest.

  Work out which site each numbered channel is. Save a CSV table with the columns `channel`, the number, and `site` as
  file_check/sites.csv, and name it in your report. It is judged by Cohen's kappa against the real sites.
checks:
  - {id: sites, unit: categorical, mode: graded_kappa, labels: channels, weight: 100, describe: the path of the table of sites}
