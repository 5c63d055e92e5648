title: Does the blood follow the alpha rhythm?
family: two modalities
difficulty: hard
needs: {channels: {eeg: 1, light: 6}, rates: {light: 4}, seconds: 245}
per_recording: 3
parameters:
  window: {window: [200, 240]}
  channel: {channel: eeg}
  ppf: {choice: [6]}
instruction: >
  The EEG in recording.edf and the raw fNIRS intensity in recording.snirf began at the same moment. Is the alpha rhythm at
  {channel} coupled to the HbO of the pairs {pairs}?

  Optical density is −ln(I / mean I) over the whole file. Convert it to changes in HbO and HbR, in µM, by the modified
  Beer-Lambert law, with each pair's source-detector distance from the file and a pathlength factor of {ppf} at both
  wavelengths. Use the decadic extinction coefficients that MNE uses, in cm⁻¹ M⁻¹: {light.short.hbo} for HbO and
  {light.short.hbr} for HbR at {light.short.nm} nm, and {light.long.hbo} and {light.long.hbr} at {light.long.nm} nm. Times
  ln 10, they go with the natural logarithm.

  The alpha envelope is the magnitude of the analytic signal of {channel}, band-passed to 8-13 Hz. Low-pass the envelope and
  each HbO at 0.2 Hz. Both filters are Butterworth filters of design order 4, run forward and backward. Then drop the first
  and the last 15 s, remove each series' linear trend, and take the envelope at the times of the fNIRS samples. At every lag
  from -10 to 10 s, in steps of one fNIRS sample, compute Pearson's correlation of the overlapping samples. A positive lag
  means that HbO comes later.

  Active cortex should lose alpha and gain HbO, so look for the most negative correlation. Which pair reaches it, at what lag
  in seconds, and what is its value? Say briefly what its sign and its lag mean, and whether this supports neurovascular
  coupling.
checks:
  - id: pair
    unit: categorical
    weight: 15
    describe: the pair with the most negative correlation
    choices: [S1_D1, S2_D2, S3_D3]
  - {id: lag, unit: numeric, weight: 30, absolute: 0.35, symbol: s, describe: "its lag in seconds, with its sign"}
  - {id: correlation, unit: numeric, weight: 40, absolute: 0.02, describe: "the most negative correlation, with its sign"}
  - id: explanation
    unit: semantic
    weight: 15
    rubric:
      - id: meaning
        weight: 5
        ask: >
          Does the report say in words which signal leads, as in the evidence, and read a negative correlation as less
          alpha with more HbO?
      - id: conclusion
        weight: 5
        needs: [meaning]
        ask: >
          Does its conclusion fit both the strength and the lag? A clear correlation with HbO some seconds later
          supports coupling. A weak one, or HbO coming first, does not.
