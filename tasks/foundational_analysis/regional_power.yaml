title: Compare a rhythm over regions and hemispheres
family: comparisons over regions and time
difficulty: hard
needs: {sites: [F3, Fz, F4, C3, Cz, C4, T7, T8, P3, Pz, P4, O1, O2], seconds: 23}
parameters:
  window: {window: [20, 30]}
  band:
    choice:
      - {name: theta, low: 4, high: 8}
      - {name: alpha, low: 8, high: 13}
      - {name: beta, low: 13, high: 30}
instruction: >
  How is {band.name} activity ({band.low}-{band.high} Hz) distributed over the scalp? The regions are frontal (F3, Fz, F4),
  central (C3, Cz, C4), temporal (T7, T8, which older files call T3, T4), parietal (P3, Pz, P4) and occipital (O1, O2).
  Re-reference to the average of all channels in the file, and do not filter. Use Welch's method with 2 s Hann windows, 50%
  overlap and each segment's mean removed. A band's power is the sum of its bins times the bin width, with the lower edge
  included and the upper edge excluded.

  Take each channel's {band.name} power as a percentage of its own power in 1-40 Hz, and average those percentages within each
  region. Report the five means to one decimal or more, and rank the regions from highest to lowest. Then compare the
  hemispheres in absolute {band.name} power: give the mean power of the five right-sided channels named above, over that of
  the five left-sided ones, in dB. Sum up in a sentence or two where the rhythm is strongest and weakest, and how the
  hemispheres compare.
checks:
  - id: percentages
    unit: sequence
    mode: values
    weight: 40
    describe: the relative power of the frontal, central, temporal, parietal and occipital regions, in that order, in percent
    within: 0.3
  - id: ranking
    unit: sequence
    mode: ranks
    weight: 20
    choices: [frontal, central, temporal, parietal, occipital]
    describe: the five regions from highest to lowest relative power, each as one word
  - id: right_over_left
    unit: numeric
    weight: 25
    describe: the right hemisphere's power over the left's, in dB
    absolute: 0.08
    symbol: dB
  - id: summary
    unit: semantic
    weight: 15
    rubric:
      - id: regions
        weight: 6
        ask: >
          Does the report say in words where the rhythm is strongest and where it is weakest, both as in the evidence?
      - id: hemispheres
        weight: 4
        needs: [regions]
        ask: >
          Does it say in words how the hemispheres compare, as in the evidence? A difference under 1 dB may be called
          symmetric.
