title: Does breathing drive the pulse?
family: respiration
difficulty: hard
needs: {channels: {ecg: 1, resp: 1}, rates: {ecg: 200, resp: 10}, seconds: 155}
per_recording: 3
parameters:
  window: {window: [150, 170]}
instruction: >
  This file holds an ECG and a breathing channel. I am interested in respiratory sinus arrhythmia (RSA). Take each R peak as
  the highest sample of its QRS complex, leave out any in the first or the last second, and place each RR interval at the beat
  that ends it. Do not correct or exclude any interval.

  For the breaths, band-pass that channel to 0.1-1 Hz with a Butterworth filter of design order 2, run forward
  and backward, and take the positive peaks whose prominence is at least the filtered signal's standard deviation, leaving out
  those in the first or the last 5 s.

  Report the breathing frequency in Hz, as 1 over the mean interval between breaths. Report the peak-to-valley RSA in ms: the
  longest less the shortest RR interval between one breath's peak and the next, averaged over those cycles.

  Then find the pulse's main rhythm: the frequency in Hz of the highest bin, from 0.04 up to 0.4 Hz, in the spectrum of the RR
  intervals (cubic spline to 4 Hz; Welch's method with 64 s Hann windows, 50% overlap and each segment's mean removed). Call
  that rhythm "respiratory" if it is within 0.04 Hz of the breathing frequency, and otherwise "other". Explain briefly what
  that rhythm and the size of the RSA say about whether breathing drives the pulse.
checks:
  - {id: breathing, unit: numeric, weight: 15, absolute: 0.006, symbol: Hz, describe: "the breathing frequency, in Hz"}
  - {id: rsa, unit: numeric, weight: 35, relative: 0.05, absolute: 1.5, symbol: ms, describe: "peak-to-valley RSA, in ms"}
  - {id: rhythm, unit: numeric, weight: 20, absolute: 0.018, symbol: Hz, describe: "the pulse's main rhythm, in Hz"}
  - {id: origin, unit: categorical, weight: 15, choices: [respiratory, other], follows_from: [breathing, rhythm], describe: what the main rhythm is called}
  - id: explanation
    unit: semantic
    weight: 15
    rubric:
      - id: rhythm
        weight: 6
        ask: >
          Does the report hold the pulse's main rhythm against the breathing frequency in words, and conclude from that
          as the evidence does?
      - id: swing
        weight: 4
        needs: [rhythm]
        ask: >
          Does it relate the size of the RSA to that conclusion, without taking a swing alone for proof that breathing
          rules the pulse?
