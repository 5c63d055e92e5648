title: Phasic REM sleep and REM density
family: sleep events
difficulty: medium
needs: {conditions: [rem_sleep, whole_night], channels: {eog: 2}, rates: {eog: 50}, seconds: 240, longest: null}
per_recording: 3
parameters:
  seconds: {choice: [150, 180, 240]}
  height: {choice: [100, 125, 150]}
instruction: >
  These are the two EOG channels, one from each eye, during REM sleep. Band-pass both to 0.5-5 Hz (Butterworth of design order
  2, forward and backward), and then cut them into consecutive mini-epochs of 3 s, numbered from 1. A mini-epoch is phasic if
  the difference between the two filtered channels spans more than {height} µV from lowest to highest in it, and their Pearson
  correlation in it is below -0.5, as it is when both eyes move together. Leave out the first and the last mini-epoch
  altogether, but keep the numbering.

  List the numbers of the phasic mini-epochs. Report REM density, which is their percentage of the mini-epochs analysed, and
  the mean over the phasic ones of that lowest-to-highest span, in µV.
checks:
  - {id: phasic, unit: set, weight: 45, labels: numbers, describe: the numbers of the phasic mini-epochs}
  - {id: density, unit: numeric, weight: 25, absolute: 0.2, symbol: "%", describe: "REM density, as a percentage"}
  - {id: span, unit: numeric, weight: 30, relative: 0.02, symbol: µV, describe: "the mean span of the phasic mini-epochs, in µV"}
