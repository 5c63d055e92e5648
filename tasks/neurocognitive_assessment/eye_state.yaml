title: Tell eyes closed from eyes open
family: attention
difficulty: medium
needs: {pair: [eyes_closed, eyes_open], sites: [O1, O2], seconds: 55}
per_recording: 2
parameters:
  window: {window: [30, 40]}
instruction: >
  Recordings A and B are of one person at rest, once with the eyes open and once with the eyes closed, but the notes were
  lost. In which one were the eyes closed, and how can you tell?

  As evidence, report each recording's occipital alpha power in µV²: the mean over O1 and O2 of the power from 8 Hz up to but
  not including 13 Hz. Use the signals as recorded, and Welch's method with 2 s Hann windows, 50% overlap and each segment's
  mean removed. Band power is the sum of the bins times the bin width.
checks:
  - id: eyes_closed
    follows_from: [alpha_a, alpha_b]
    unit: categorical
    weight: 30
    describe: the recording in which the eyes were closed
    choices: [A, B]
  - {id: alpha_a, unit: numeric, weight: 25, relative: 0.03, symbol: µV², describe: "occipital alpha power of A, in µV²"}
  - {id: alpha_b, unit: numeric, weight: 25, relative: 0.03, symbol: µV², describe: "occipital alpha power of B, in µV²"}
  - id: explanation
    unit: semantic
    weight: 20
    rubric:
      - id: recording
        weight: 1
        ask: Does the report conclude that the eyes were closed in the recording that the evidence names?
      - id: reason
        weight: 9
        needs: [recording]
        ask: Does it explain this by occipital alpha being stronger with the eyes closed, or suppressed when they open?
