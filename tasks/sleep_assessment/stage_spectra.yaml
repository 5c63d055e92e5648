title: The EEG spectrum of each sleep stage
family: spectra by stage
difficulty: medium
needs: {scorings: 1, channels: {eeg: 1}, seconds: 7200, longest: 10800}
parameters:
  band: {choice: [theta, alpha, sigma, beta]}
  stage: {choice: [N2, N3, REM]}
instruction: >
  The recording holds one EEG channel from part of a night. hypnogram.csv gives the stage of each 30 s epoch from the start of the recording. N1, N2, N3 and REM are sleep, and ? is
  unscored. Estimate each epoch's spectrum by Welch's method
  (4 s Hann windows, half overlap, each window's mean removed, no other filtering), and average the spectra of each stage's
  epochs. A band's power is the sum of its bins times the bin width, with the lower edge included and the upper excluded. The
  bands are delta 0.5-4, theta 4-8, alpha 8-12, sigma 12-16 and beta 16-30 Hz.

  Save file_check/stage_power.csv with the columns stage, delta, theta, alpha, sigma and beta, and a row for each of W, N1,
  N2, N3 and REM. Each cell is the band's percentage of the 0.5-30 Hz power of that stage's average spectrum, to two decimals
  or better. Report the path. Rank the five stages by absolute {band} power, from the highest to the lowest, and report the
  absolute {band} power of {stage} in µV², to three significant figures or better.
checks:
  - {id: table, unit: artifact, mode: table, weight: 45, relative: 0.02, absolute: 0.01, describe: path of the saved table}
  - id: ranking
    unit: sequence
    mode: ranks
    weight: 25
    labels: stages
    choices: [W, N1, N2, N3, REM]
    describe: the five stages, from the highest absolute power in the named band to the lowest
  - {id: power, unit: numeric, weight: 30, relative: 0.02, symbol: µV², describe: "the named stage's power in the band, in µV²"}
