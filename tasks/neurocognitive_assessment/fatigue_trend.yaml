title: The trend of a fatigue index
family: fatigue
difficulty: medium
needs: {conditions: [vigilance, attention, rest], sites: [Fz, Cz, Pz, O1], seconds: 75}
per_recording: 2
parameters:
  window: {window: [70, 120, 160, 200]}
  channel: {choice: [Fz, Cz, Pz, O1]}
instruction: >
  Does this person tire over the recording? Our fatigue index is theta power (4-8 Hz) plus alpha power (8-13 Hz),
  divided by beta power (13-30 Hz). Compute it at {channel}, as recorded, in consecutive 10 s blocks. Use Welch's method
  with 2 s Hann windows, 50% overlap and each segment's mean removed. Band power is the sum of the bins times the bin
  width; a band includes its lower edge and not its upper.

  Fit a least-squares line to the index against time. Report its slope in index units per minute, and Pearson's r, both
  to three decimals. Is the index rising, falling or steady? Call it steady unless the slope differs from zero at p <
  0.05, two-sided. Plot the blocks' indices against time, with labelled axes, as file_check/fatigue.png and report the
  path.
checks:
  - {id: slope, unit: numeric, weight: 35, relative: 0.03, absolute: 0.01, describe: "the slope, in index units per minute"}
  - {id: r, unit: numeric, weight: 25, absolute: 0.015, describe: "Pearson's r, with its sign"}
  - {id: verdict, unit: categorical, weight: 20, choices: [rising, falling, steady], follows_from: [slope, r], describe: the verdict on the trend}
  - {id: figure, unit: artifact, mode: image, weight: 5, describe: path of the saved plot}
  - id: figure_content
    field: figure
    unit: artifact
    mode: figure
    weight: 15
    evidence: outline
    rubric:
      - id: data
        weight: 7
        ask: >
          Does it plot one value for each block, with a range and a place of the highest value that agree roughly with
          the evidence?
      - id: axes
        weight: 3
        needs: [data]
        ask: Is time on the horizontal axis, and are both axes labelled?
