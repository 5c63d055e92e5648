title: Do heart and brain agree on arousal?
family: two modalities
difficulty: hard
needs: {pair: [rest, arithmetic], channels: {ecg: 1}, sites: [P3, P4, O1, O2], seconds: 55}
per_recording: 2
parameters:
  window: {window: [40, 50]}
instruction: >
  Recordings A and B are two sessions of one person, each with EEG and ECG. Take a faster heart and weaker posterior alpha
  each as a sign of higher arousal. Heart rate is 60 divided by the mean RR interval, leaving out beats in the first or the
  last second of a file. Posterior alpha is the power in 8-13 Hz as a percentage of that in 1-30 Hz, computed for each of P3,
  P4, O1 and O2 as recorded and then averaged over the four. Use Welch's method with 2 s Hann windows, 50% overlap and each
  segment's mean removed; a band includes its lower edge and not its upper.

  Report the change in heart rate from A to B (B minus A) in beats per minute, and the change in posterior alpha (B minus A)
  in percentage points. Which session shows the higher arousal: A, B, or "mixed" if the two signs disagree? Explain your
  conclusion briefly.
checks:
  - id: heart_rate_change
    unit: numeric
    weight: 30
    describe: the change in heart rate, B minus A, in beats per minute, with its sign
    absolute: 0.6
    symbol: bpm
  - id: alpha_change
    unit: numeric
    weight: 30
    describe: the change in posterior alpha, B minus A, in percentage points, with its sign
    absolute: 0.6
    symbol: points
  - id: more_aroused
    follows_from: [heart_rate_change, alpha_change]
    unit: categorical
    weight: 20
    describe: the session that is said to show higher arousal
    choices: [A, B, mixed]
  - id: explanation
    unit: semantic
    weight: 20
    rubric:
      - id: signs
        weight: 5
        ask: >
          Does the report say in words which way heart rate moved and which way alpha moved, or to which session each
          points, both as in the evidence?
      - id: conclusion
        weight: 5
        needs: [signs]
        ask: Does it draw the evidence's conclusion from the two together, and say so if they disagree?
