title: Does alpha change when the eyes stray?
family: two modalities
difficulty: hard
needs: {channels: {gaze: 2}, sites: [O1, O2], rates: {gaze: 30}, seconds: 85}
per_recording: 3
parameters:
  window: {window: [80, 100]}
  radius: {choice: [100, 120, 150]}
instruction: >
  The EEG in recording.edf and the gaze in gaze.csv began at the same moment. The gaze is in pixels, with empty cells where
  the tracker lost the eye. The person was to fixate the point x = {target.x}, y = {target.y}. Cut both recordings into
  consecutive 4 s epochs, numbered from 1. An epoch is on target if, in at least 60% of all its gaze samples, lost ones
  included in the total, the gaze is no more than {radius} pixels from that point. The others are off target.

  An epoch's alpha is its power in 8-13 Hz, averaged over O1 and O2 as recorded. Use Welch's method with 2 s Hann windows, 50%
  overlap and each segment's mean removed, and sum the bins from 8 Hz up to but not including 13 Hz, times the bin width.

  List the off-target epochs. Report the mean alpha of the on-target epochs in µV², and the ratio of the off-target epochs'
  mean alpha to it. Is alpha off target "higher" (a ratio above 1.2), "lower" (below 0.8) or "similar"? Say briefly what gaze
  and EEG show together.
checks:
  - {id: off_target, unit: set, weight: 25, labels: numbers, describe: the numbers of the off-target epochs}
  - {id: alpha, unit: numeric, weight: 20, relative: 0.03, symbol: µV², describe: "mean alpha on target, in µV²"}
  - {id: ratio, unit: numeric, weight: 25, relative: 0.025, describe: the ratio of alpha off target to alpha on target}
  - {id: verdict, unit: categorical, weight: 15, choices: [higher, lower, similar], follows_from: [ratio], describe: what alpha off target is called}
  - id: explanation
    unit: semantic
    weight: 15
    rubric:
      - id: together
        weight: 6
        ask: >
          Does the report say in a sentence how alpha differed when the gaze was off target, or that it hardly did, as
          in the evidence?
      - id: epochs
        weight: 2
        needs: [together]
        ask: Does it say which or how many epochs were off target, in agreement with the references?
      - id: overclaim
        weight: 2
        needs: [together]
        fault: true
        ask: Does it claim to have proved a cause, or claim an effect that the ratio does not show?
