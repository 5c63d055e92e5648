title: Reject epochs, and see what they did to theta power
family: bad channels and artefacts
difficulty: hard
needs: {channels: {eeg: 4}, seconds: 23}
parameters:
  window: {window: [22, 44]}
instruction: >
  I suspect that movement artefacts inflate the theta power in this EEG. Band-pass the whole recording to 1-30 Hz with a
  Butterworth filter of design order 4, run forward and backward. Leave out the first and last 2 s, and cut the rest into
  consecutive 2 s epochs, numbered from 1. Reject an epoch, on all channels, if any channel exceeds {limit} µV peak to peak
  in it. Which epochs are rejected, and which channel exceeds the limit in the most epochs?

  Then report the theta power in µV², averaged over channels and epochs, once for all the epochs and once for those kept.
  Take one periodogram of each filtered epoch, with a Hann window and the mean removed, and sum its density from 4 Hz up to
  but not including 8 Hz, times the bin width.
checks:
  - {id: rejected, unit: set, weight: 30, labels: numbers, describe: "the numbers of the rejected epochs, as bare numbers"}
  - id: worst_channel
    unit: categorical
    weight: 20
    describe: the channel that exceeds the limit in the most epochs
    labels: channels
  - {id: theta_all, unit: numeric, weight: 20, relative: 0.03, symbol: µV², describe: "theta power of all epochs, in µV²"}
  - {id: theta_kept, unit: numeric, weight: 30, relative: 0.03, symbol: µV², describe: "theta power of the kept epochs, in µV²"}
