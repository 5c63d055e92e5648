title: The decline of slow-wave activity over the night
family: spectra by stage
difficulty: hard
needs: {scorings: 1, channels: {eeg: 1}, seconds: 21600, longest: null}
instruction: >
  Does sleep pressure dissipate over this night? The recording holds one EEG channel. hypnogram.csv gives the stage of each 30 s epoch from the start of the recording. N1, N2, N3 and REM are sleep, and ? is
  unscored. Use only the epochs of N2
  and N3, less any whose EEG spans more than 600 µV from lowest to highest. An epoch's slow-wave activity (SWA) is its power
  from 0.75 Hz up to but not including 4.5 Hz: the sum of those bins times the bin width, by Welch's method with 4 s Hann
  windows, half overlap and each window's mean removed. Do not filter.

  Report the mean SWA of all those epochs in µV². For each of the first five hours after sleep onset (the start of the first
  epoch of any sleep), list the mean SWA of those that lie in it, as a percentage of that all-night mean. Fit a least-squares
  line to the natural logarithm of each epoch's SWA against its time in hours, over the whole night, and report its slope per
  hour to three decimals. Say how far SWA changes over this night, and what that shows about sleep pressure.
checks:
  - {id: mean, unit: numeric, weight: 20, relative: 0.02, symbol: µV², describe: "all-night mean SWA, in µV²"}
  - id: hourly
    unit: sequence
    mode: values
    weight: 35
    within: 1.5
    describe: SWA in each of the first five hours as a percentage of the all-night mean, in order
  - {id: slope, unit: numeric, weight: 25, relative: 0.02, absolute: 0.002, symbol: /h, describe: the slope of ln SWA per hour}
  - id: pressure
    unit: semantic
    weight: 20
    rubric:
      - id: course
        weight: 6
        ask: >
          Does the report say in words how SWA changes over this night, in the direction and roughly the size of the
          evidence?
      - id: pressure
        weight: 4
        needs: [course]
        ask: >
          Does it read a decline as the dissipation of sleep pressure, or say that none is shown where the evidence has
          no clear decline?
