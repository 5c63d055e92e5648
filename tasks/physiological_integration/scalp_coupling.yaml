title: Which fNIRS pairs touch the scalp?
family: fNIRS
difficulty: medium
needs: {channels: {light: 16}, rates: {light: 4}, seconds: 95}
per_recording: 3
parameters:
  window: {window: [60, 90]}
  threshold: {choice: [0.5, 0.6, 0.7, 0.8, 0.9]}
instruction: >
  Please check the quality of the eight source-detector pairs in this raw fNIRS recording, S1_D1 to S8_D8. A pair is dark if
  either of its wavelengths has any intensity of 0 or less. For each of the others, compute the scalp coupling index as MNE
  does by default: convert both wavelengths to optical density, −ln(I / mean I), band-pass them to 0.7-1.5 Hz with MNE's
  zero-phase FIR filter and transition bands of 0.3 Hz, and take Pearson's correlation between the two.

  Which pairs should be rejected, because they are dark or their index is below {threshold}? Among the pairs that are not
  dark, which has the lowest index, and what is their median index?
checks:
  - id: rejected
    unit: set
    weight: 45
    choices: [S1_D1, S2_D2, S3_D3, S4_D4, S5_D5, S6_D6, S7_D7, S8_D8]
    describe: the pairs to reject, such as S1_D1, without wavelengths
  - id: lowest
    unit: categorical
    weight: 25
    describe: the pair with the lowest index among those that are not dark
    choices: [S1_D1, S2_D2, S3_D3, S4_D4, S5_D5, S6_D6, S7_D7, S8_D8]
  - {id: median, unit: numeric, weight: 30, absolute: 0.015, describe: the median index of the pairs that are not dark}
