title: Clean a pupil trace of its blinks
family: eye tracking
difficulty: medium
needs: {channels: {gaze: 2, pupil: 1}, rates: {gaze: 50, pupil: 50}, seconds: 18}
per_recording: 3
parameters:
  window: {window: [15, 30, 60]}
  margin: {choice: [100, 150, 200]}
instruction: >
  The pupil column of this table is one eye's pupil size at {rate} Hz, in the tracker's own unit, and is empty where the eye
  was lost. The lid distorts the size around each gap. So discard the {margin} ms before and after every gap too, and bridge
  all that is missing by straight lines. Apply no filter.

  For the cleaned trace, report the smallest size, and the percentage by which the mean of the last 5 s differs from that of
  the first 5 s, with its sign (positive if the pupil has grown) and to two decimals. Plot the cleaned trace against time in
  seconds, with labelled axes, as file_check/pupil.png, and report the path.
checks:
  - {id: smallest, unit: numeric, weight: 35, relative: 0.006, describe: the smallest size in the cleaned trace}
  - id: change
    unit: numeric
    weight: 40
    describe: the percentage change from the first 5 s to the last, with its sign
    absolute: 0.06
    symbol: "%"
  - id: figure
    unit: artifact
    mode: figure
    weight: 25
    describe: path of the saved figure
    evidence: outline
    rubric:
      - id: data
        weight: 7
        ask: >
          Is there an unbroken trace whose length, range and course agree roughly with the evidence, with no dips below
          that range at blinks? The raw trace may be drawn beside it.
      - id: axes
        weight: 3
        needs: [data]
        ask: Are both axes labelled, with time in seconds?
