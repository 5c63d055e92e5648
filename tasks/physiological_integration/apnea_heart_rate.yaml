title: The pulse in minutes of apnea
family: ECG
difficulty: hard
needs: {kind: events, events: {beat: 3600, apnea_minute: 10, normal_minute: 10}, seconds: 5400}
per_recording: 3
instruction: >
  beats.csv holds the times of 90 minutes of automatically detected heartbeats during sleep, and minutes.csv the start of each
  minute with its label, apnea or normal. Both are in seconds on one clock. Could the pulse alone reveal this person's apnea?

  Each RR interval belongs to the minute in which it ends; a minute includes its start and not its end. The detector made
  mistakes, so drop the intervals shorter than 400 ms or longer than 1500 ms. From the rest compute, for each minute, the
  heart rate (60 divided by the mean interval in seconds) and the SDNN (the sample standard deviation of the intervals, in
  ms).

  Report the mean of the apnea minutes' heart rates less that of the normal minutes', in beats per minute, and the mean SDNN
  of each kind of minute. Give the area under the ROC curve, from 0 to 1, for a higher SDNN as a sign of an apnea minute. Say
  briefly what apnea does to this pulse, and how well SDNN separates the minutes.
checks:
  - id: rate_difference
    unit: numeric
    weight: 20
    describe: mean heart rate in apnea less that in normal minutes, in beats per minute, with its sign
    absolute: 0.1
    symbol: bpm
  - {id: apnea_sdnn, unit: numeric, weight: 20, relative: 0.015, symbol: ms, describe: "mean SDNN in apnea, in ms"}
  - {id: normal_sdnn, unit: numeric, weight: 20, relative: 0.015, symbol: ms, describe: "mean SDNN in normal minutes, in ms"}
  - {id: auc, unit: numeric, weight: 20, absolute: 0.012, describe: the area under the ROC curve}
  - id: explanation
    unit: semantic
    weight: 20
    rubric:
      - id: pulse
        weight: 5
        ask: >
          Does the report say in words how both heart rate and its variability differ in apnea, in the directions of the
          evidence, or that they hardly differ where that is so?
      - id: separation
        weight: 5
        ask: >
          Does it say in words how well SDNN separates the minutes, in a way that fits the area under the curve in the
          evidence, where 0.5 is chance?
