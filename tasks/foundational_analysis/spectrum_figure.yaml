title: Plot a spectrum, with its peak and edge frequencies
family: figures
difficulty: easy
needs: {channels: {eeg: 1}, seconds: 23}
parameters:
  channel: {channel: eeg}
  window: {window: [20, 40]}
  edge: {choice: [80, 90, 95]}
instruction: >
  Plot the power spectral density of channel {channel} from 1 to 40 Hz, in µV²/Hz on a logarithmic axis or in dB, with both
  axes labelled with their units. Save it as file_check/spectrum.png and report the path. Use the whole signal as recorded,
  and Welch's method with 4 s Hann windows, 50% overlap and each segment's mean removed.

  Also report three frequencies in Hz. The peak is the highest bin from 6 Hz up to but not including 14 Hz. The median
  frequency and the {edge}% spectral edge are the first bins at which the cumulative power reaches 50% and {edge}% of the
  total, counting only the bins from 1 Hz up to but not including 40 Hz.
checks:
  - {id: peak, unit: numeric, weight: 25, absolute: 0.12, symbol: Hz, describe: "the peak frequency, in Hz"}
  - {id: median, unit: numeric, weight: 25, absolute: 0.3, symbol: Hz, describe: "the median frequency, in Hz"}
  - {id: edge, unit: numeric, weight: 25, absolute: 0.3, symbol: Hz, describe: "the {edge}% spectral edge, in Hz"}
  - {id: figure, unit: artifact, mode: image, weight: 5, describe: path of the saved figure}
  - id: figure_content
    field: figure
    unit: artifact
    mode: figure
    weight: 20
    evidence: outline
    rubric:
      - id: data
        weight: 5
        ask: >
          Is it a power spectrum whose level and shape agree with the evidence, to within about 5 dB (a factor of 3)
          wherever they can be read? The evidence gives means over 2 Hz, so single bins and narrow peaks may lie further
          off.
      - id: span
        weight: 1
        needs: [data]
        ask: Does it span about 1 to 40 Hz?
      - id: scale
        weight: 2
        needs: [data]
        ask: Is power on a logarithmic axis or in dB?
      - id: labels
        weight: 2
        needs: [data]
        ask: Are both axes labelled, with units?
