title: Phase locking against phase lag
family: connectivity
difficulty: hard
needs: {channels: {eeg: 5}, seconds: 23}
parameters:
  drawn: {channel: eeg, count: 5}
  window: {window: [20, 40]}
  band:
    choice:
      - {name: theta, low: 4, high: 8}
      - {name: alpha, low: 8, high: 13}
      - {name: beta, low: 13, high: 30}
instruction: >
  Is the {band.name} rhythm at {hub} coupled in phase to the channels {partners}? Keep the recording's reference. Band-pass it
  to {band.low}-{band.high} Hz with a Butterworth filter of design order 4, run forward and backward, take the analytic
  signals by the Hilbert transform, and then leave out the first and last 2 s.

  For the four channels, in that order and to two decimals or more, report the phase-locking value (PLV) with {hub} and the
  weighted phase lag index (wPLI; neither squared nor debiased). Estimate both across the time samples of that one stretch,
  not across epochs, with the product of one analytic signal and the other's conjugate as the cross-spectrum. Which channel's
  PLV exceeds its wPLI by the most, and how should I interpret such a gap?
checks:
  - {id: plv, unit: sequence, mode: values, weight: 30, within: 0.015, describe: "the PLV of {partners}, in that order"}
  - {id: wpli, unit: sequence, mode: values, weight: 40, within: 0.02, describe: "the wPLI of {partners}, in that order"}
  - id: widest_gap
    unit: categorical
    weight: 15
    describe: the channel whose PLV exceeds its wPLI by the most
    labels: channels
  - id: interpretation
    unit: semantic
    weight: 15
    rubric:
      - id: zero_lag
        weight: 4
        ask: Does the report explain that the PLV counts coupling at zero lag and the wPLI does not?
      - id: source
        weight: 4
        needs: [zero_lag]
        ask: >
          Does it read the gap as a sign of volume conduction or a shared reference, and not as proof of an interaction?
      - id: channel
        weight: 2
        needs: [source]
        ask: Does it give the widest gap to the channel that the evidence names?
