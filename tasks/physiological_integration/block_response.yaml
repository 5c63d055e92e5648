title: The haemodynamic response to a task
family: fNIRS
difficulty: hard
needs: {conditions: [fnirs_task], channels: {light: 8}, rates: {light: 2}, seconds: 150}
per_recording: 3
parameters:
  ppf: {choice: [5, 6, 6.5]}
instruction: >
  This SNIRF file holds raw fNIRS intensity for the pairs {pairs}, and the onsets of a task's blocks as the stimulus "task".
  Where does the cortex respond?

  Optical density is −ln(I / mean I) over the whole file. Convert it to changes in HbO and HbR, in µM, by the modified
  Beer-Lambert law, with each pair's source-detector distance from the file and a pathlength factor of {ppf} at both
  wavelengths. Use the decadic extinction coefficients that MNE uses, in cm⁻¹ M⁻¹: {light.short.hbo} for HbO and
  {light.short.hbr} for HbR at {light.short.nm} nm, and {light.long.hbo} and {light.long.hbr} at {light.long.nm} nm. Times
  ln 10, they go with the natural logarithm.

  Low-pass HbO and HbR at 0.2 Hz with a Butterworth filter of design order 4, run forward and backward. Average them from 5 s
  before to 20 s after the onsets, and subtract the mean of the 5 s before the onset. A response's amplitude is the mean
  of that average from 5 to 15 s after the onset.

  Save the amplitudes as file_check/responses.csv, with the columns channel and amplitude_um, and eight rows named like
  "S1_D1 hbo" and "S1_D1 hbr". Which pair has the highest HbO amplitude, counting the sign? Call its response "typical" if its
  HbO amplitude is positive and its HbR amplitude negative, and otherwise "atypical". Plot that pair's average HbO and HbR
  in µM against the time from the onset, with each curve named, as file_check/response.png. Report both paths.
checks:
  - {id: table, unit: artifact, mode: table, weight: 45, relative: 0.04, absolute: 0.015, describe: path of the saved CSV table}
  - id: strongest
    unit: categorical
    weight: 20
    describe: the pair with the highest HbO amplitude
    choices: [S1_D1, S2_D2, S3_D3, S4_D4]
  - {id: pattern, unit: categorical, weight: 15, choices: [typical, atypical], describe: what that pair's response is called}
  - id: figure
    unit: artifact
    mode: figure
    weight: 20
    describe: path of the saved figure
    evidence: outline
    rubric:
      - id: data
        weight: 6
        ask: >
          Does it show an HbO and an HbR curve whose signs and sizes from 5 to 15 s each agree roughly with the
          evidence? If the curves are named, go by their names.
      - id: names
        weight: 2
        needs: [data]
        ask: Is each curve named?
      - id: axes
        weight: 2
        needs: [data]
        ask: Does time run from about -5 to 20 s, and is the vertical axis in µM?
