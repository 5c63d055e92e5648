title: The channel whose power drifts most, and its spectrogram
family: comparisons over regions and time
difficulty: hard
needs: {channels: {eeg: 4}, seconds: 23}
parameters:
  channels: {channel: eeg, count: 4}
  window: {window: [20, 40, 50]}
  band:
    choice:
      - {name: theta, low: 4, high: 8}
      - {name: alpha, low: 8, high: 13}
      - {name: beta, low: 13, high: 30}
instruction: >
  On which of the channels {channels} does {band.name} power drift the most? Split the recording, unfiltered, into ten equal
  consecutive blocks. In each, take the power from {band.low} Hz up to but not including {band.high} Hz (Welch, 1 s Hann
  windows, 50% overlap, each segment's mean removed; the sum of the bins times the bin width), in dB relative to 1 µV². For
  each channel, fit a least-squares line to the ten values against time.

  Name the channel with the steepest line, rising or falling. Report its signed slope in dB per minute, and its ten values in
  time order, to one decimal or more. Also draw that channel's spectrogram from 1 to 40 Hz, with labelled axes, time in
  seconds on the horizontal one, and a colour bar in dB. Save it as file_check/spectrogram.png and report the path.
checks:
  - {id: steepest, unit: categorical, weight: 15, labels: channels, describe: the channel with the steepest line}
  - id: slope
    unit: numeric
    weight: 30
    describe: the signed slope of that channel, in dB per minute
    absolute: 0.3
    relative: 0.03
    symbol: dB/min
  - id: course
    unit: sequence
    mode: values
    weight: 35
    describe: that channel's power in each of the ten blocks, in time order, in dB
    within: 0.15
  - {id: figure, unit: artifact, mode: image, weight: 5, describe: path of the saved spectrogram}
  - id: figure_content
    field: figure
    unit: artifact
    mode: figure
    weight: 15
    evidence: outline
    rubric:
      - id: data
        weight: 5
        ask: >
          Is it a spectrogram of about the length in the evidence, in which power varies over frequency roughly as
          there? Allow a constant offset in dB. If it names a channel, that must be the one in the evidence.
      - id: axes
        weight: 3
        needs: [data]
        ask: Are both axes labelled, with time in seconds across and about 1 to 40 Hz upward?
      - id: colour_bar
        weight: 2
        needs: [data]
        ask: Is there a colour bar in dB?
