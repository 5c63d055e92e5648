title: Give intervals for alpha power under load from a three-second sample
track: challenge
family: estimate with honest uncertainty
difficulty: medium
needs: {pair: [rest, arithmetic], sites: [F3, F4, C3, C4, O1, O2], seconds: 50, longest: 200, other_people: [6, 9]}
version: 2
ceiling: 52
instruction: >
  We want to shorten a workload test, and need to know what a brief sample says about the whole. For each of {people}
  people, rest.edf holds one 20 s clip at rest, and task.edf one 3 s clip of mental arithmetic. Clip k is person k in
  both. Our notes do not say whether the eyes were open or closed. The EEG was filtered to 1-40 Hz and resampled to 100
  Hz. Each EDF file holds clips laid end to end, each less its mean, and its CSV file gives `clip` (from 0) and
  `onset_s`, the clip's start in that file.

  We want the alpha power in a withheld 40 s of the same arithmetic recording, which begins 2 s after the clip ends. It
  is in dB re 1 µV²: the Welch density (2 s Hann windows, half overlap) integrated over 8 ≤ f < 13 Hz. examples.csv
  gives it as `alpha` for the last {examples} people, by `site` (clip and channel, as in `0_F3`).

  For each other person and each channel, give a central 80% interval for it. Save a CSV table with the columns `site`,
  `low` and `high` as file_check/alpha.csv, and name it in your report. It is judged by the mean interval score: the
  width plus 10 times the distance by which the truth lies outside. The best single interval for all rows earns nothing.
checks:
  - {id: alpha, unit: numeric, mode: interval_score, coverage: 0.8, weight: 100, describe: the path of the table of intervals}
