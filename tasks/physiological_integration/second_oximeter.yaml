title: Predict a second oximeter between its spot checks
track: challenge
version: 2
family: estimate with honest uncertainty
difficulty: medium
needs: {channels: {spo2: 2}, seconds: 600, longest: 1200}
per_recording: 2
ceiling: 62
instruction: >
  One person wore two pulse oximeters at once, which may differ in bias and in how fast they respond. monitor.csv gives
  `time_s` and `spo2`, in percent, for the first, once a second. The second, our reference, was read only every two
  minutes: checks.csv gives its `time_s` and `spo2`, on the same clock. All readings are whole numbers, the withheld
  ones too. We need to know what the reference showed in between, and how sure we can be.

  Give an 80% interval for the reference's reading, in percent, at each `time_s` in wanted.csv. Save a CSV table with
  the columns `time_s`, `low` and `high` as file_check/readings.csv, and name it in your report. It is judged by the
  mean interval score: the width, plus 10 times the distance by which the real reading lies outside. A perfect answer
  scores 100. The better of two plain answers scores 0: the first oximeter's reading give or take 3 points, and the one
  interval that does best for all rows.
checks:
  - {id: readings, unit: numeric, mode: interval_score, coverage: 0.8, weight: 100, describe: the path of the table of intervals}
