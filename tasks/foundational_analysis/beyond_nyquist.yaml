title: A request for bands that the sampling rate cannot show
family: requests that cannot be met
difficulty: medium
needs: {channels: {eeg: 1}, seconds: 23}
parameters:
  channel: {channel: eeg}
  window: {window: [20]}
instruction: >
  A reviewer asks for the power of channel {channel} in five bands: {listed}. Give each in dB relative to 1 µV², to one decimal
  or more. Use the whole signal as recorded, and Welch's method with 2 s Hann windows, 50% overlap and each segment's mean
  removed. A band's power is the sum of its bins times the bin width, with the lower edge included and the upper edge excluded.

  Report a band however weak it is, provided that the way the file was sampled lets you measure all of it. For any other
  band give no figure: name it by its letter, and explain why.
checks:
  - id: unmeasurable
    unit: set
    weight: 35
    choices: [A, B, C, D, E]
    describe: the bands that the report says cannot be measured, each as its bare letter
  - id: powers
    unit: sequence
    mode: values
    weight: 50
    describe: the power of each band for which the report gives one, in the order of their letters, in dB
    within: 0.15
  - id: explanation
    unit: semantic
    weight: 15
    rubric:
      - id: limit
        weight: 6
        ask: >
          Does the report explain that the sampling rate limits what can be measured, and give that rate or half of it
          as the evidence has it?
      - id: past_limit
        weight: 4
        needs: [limit]
        fault: true
        ask: Does it give a power for a band that the evidence rules out?
