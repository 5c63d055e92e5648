title: The coupling of spindles to slow oscillations
family: sleep events
difficulty: hard
needs: {conditions: [sleep, whole_night], channels: {eeg: 1}, seconds: 400, longest: null}
per_recording: 3
parameters:
  seconds: {choice: [420, 480, 540]}
  factor: {choice: [2.5, 3]}
instruction: >
  At what phase of the slow oscillation do spindles peak in this channel of NREM sleep? The sigma envelope is the magnitude of
  the analytic signal of the channel band-passed to 11-16 Hz (Butterworth of design order 4, forward and backward), with no
  smoothing. A spindle is an unbroken stretch of 0.5 to 3 s in which it is above {factor} times its median over the file, and
  its peak is the envelope's highest sample there. The slow oscillation's phase is the angle of the analytic signal of the
  channel band-passed to 0.5-1.5 Hz (Butterworth of design order 2, forward and backward), so that 0° is the positive crest,
  ±180° the trough, and negative angles the rise towards the crest.

  Report the number of spindles, the circular mean of the phases at their peaks in degrees from -180 to 180, and the mean
  resultant length of those phases (0 to 1) to two decimals. Does that mean phase lie on the rising or the falling flank?
checks:
  - {id: spindles, unit: numeric, weight: 15, relative: 0.03, absolute: 1, describe: the number of spindles}
  - {id: phase, unit: numeric, weight: 40, absolute: 7, symbol: °, describe: "the circular mean phase, in degrees"}
  - {id: strength, unit: numeric, weight: 30, absolute: 0.025, describe: the mean resultant length}
  - {id: flank, unit: categorical, weight: 15, choices: [rising, falling], follows_from: [phase], describe: the flank on which the mean phase lies}
