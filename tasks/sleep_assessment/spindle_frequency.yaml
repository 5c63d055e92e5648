title: A person's spindle frequency, above the 1/f background
family: spectra by stage
difficulty: medium
needs: {conditions: [sleep, whole_night], channels: {eeg: 1}, seconds: 15, longest: null}
per_recording: 3
parameters:
  seconds: {choice: [180, 240, 300]}
instruction: >
  This is one EEG channel in light sleep. Find the spindle peak of its spectrum, by Welch's method with 4 s Hann windows, half
  overlap and each window's mean removed. The peak is the bin with the highest density from 11 Hz up to but not including 16
  Hz. For the background, fit a least-squares line to log10 density against log10 frequency, over the bins from 2 Hz up to
  but not including 8 Hz together with those from 17 Hz up to but not including 30 Hz.

  Report the peak's frequency in Hz, the background's slope with its sign and to two decimals, and the height of the peak
  above the fitted background at that frequency, in dB (10 log10 of the ratio of densities). Are this person's spindles slow
  (a peak under 13 Hz) or fast (13 Hz or more)?
checks:
  - {id: frequency, unit: numeric, weight: 25, absolute: 0.1, symbol: Hz, describe: "the frequency of the spindle peak, in Hz"}
  - {id: slope, unit: numeric, weight: 25, absolute: 0.02, describe: the slope of the background in log-log}
  - {id: height, unit: numeric, weight: 35, absolute: 0.2, symbol: dB, describe: "the peak's height above the background, in dB"}
  - {id: kind, unit: categorical, weight: 15, choices: [slow, fast], follows_from: [frequency], describe: whether the spindles are slow or fast}
