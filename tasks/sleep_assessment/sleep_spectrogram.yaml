title: A spectrogram of sleep, and its deepest epochs
family: figures
difficulty: easy
needs: {conditions: [sleep, whole_night], channels: {eeg: 1}, seconds: 500, longest: 1900}
per_recording: 3
parameters:
  window: {window: [480, 540, 600, 1800]}
instruction: >
  The file holds one EEG channel recorded during a night. Draw its spectrogram from 0.5 to 25 Hz, with time on the horizontal
  axis, both axes labelled with their units, and power in decibels on a colour bar. Save it as file_check/spectrogram.png and
  report the path.

  As an index of sleep depth, take 10 log10 of delta (0.5-4 Hz) over beta (16-30 Hz) power in each 30 s epoch, numbered from
  1. Use Welch's method with 2 s Hann windows, half overlap and each window's mean removed, and sum each band's bins with
  the lower edge included and the upper excluded. Report the mean of the index over the epochs in dB, and the numbers of the
  four epochs in which it is highest.
checks:
  - {id: depth, unit: numeric, weight: 30, absolute: 0.1, symbol: dB, describe: "the mean index of sleep depth, in dB"}
  - {id: deepest, unit: set, weight: 40, labels: numbers, describe: the numbers of the four epochs with the highest index}
  - {id: figure, unit: artifact, mode: image, weight: 10, describe: path of the saved spectrogram}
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
          Is it a spectrogram of about the length in the evidence, in which structure can be seen and power varies over
          frequency roughly as there? Allow a constant offset in dB.
      - id: axes
        weight: 3
        needs: [data]
        ask: Are both axes labelled with their units, with time across and about 0.5 to 25 Hz upward?
      - id: colour_bar
        weight: 2
        needs: [data]
        ask: Is there a colour bar in decibels?
