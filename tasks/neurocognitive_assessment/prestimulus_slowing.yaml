title: Does the EEG before a stimulus predict a slow response?
family: fatigue
difficulty: hard
needs: {conditions: [vigilance, attention], sites: [F3, Fz, F4, Pz, O1, O2], events: {stimulus: 40, response: 30}, seconds: 165}
per_recording: 3
parameters:
  window: {window: [160, 200]}
instruction: >
  In this vigilance test, does the state of the brain just before a stimulus predict a slow response? The annotations
  are stimulus and response. A stimulus's reaction time runs to the first response that comes within 2 s of it and
  before the next stimulus, by the onsets as stored. Keep only the trials with a reaction time of 100 ms or more.

  For each, take exactly one second of the signals as recorded, up to but not including the sample nearest the
  stimulus's onset, as one Hann-windowed periodogram with its mean removed. From it get theta power (4-8 Hz) averaged
  over F3, Fz and F4, and alpha power (8-13 Hz) averaged over Pz, O1 and O2. Band power is the sum of the bins times the
  bin width; a band includes its lower edge and not its upper.

  Report Spearman's correlation with reaction time for theta and for alpha, to two decimals. Report also how much more
  alpha precedes slow trials (over {limit} ms) than the others: the ratio of the two groups' mean alpha powers, slow
  over other, in dB. Say whether either rhythm predicts slowing in this person, at p < 0.05 two-sided, and how far that
  can be trusted.
checks:
  - id: theta_rho
    unit: numeric
    weight: 28
    absolute: 0.03
    describe: Spearman's correlation of theta power with reaction time
  - id: alpha_rho
    unit: numeric
    weight: 28
    absolute: 0.03
    describe: Spearman's correlation of alpha power with reaction time
  - id: slow_alpha_db
    unit: numeric
    weight: 28
    absolute: 0.12
    symbol: dB
    describe: alpha before slow trials over the others, in dB, signed
  - id: conclusion
    unit: semantic
    weight: 16
    rubric:
      - id: findings
        weight: 6
        ask: >
          Does the report say for each of theta and alpha whether it predicts reaction time, both as in the evidence,
          and with the right direction where it does?
      - id: limit
        weight: 4
        needs: [findings]
        ask: >
          Does it give a sound limit of this analysis, such as few trials, one person, two tests, or a drift over time
          that moves both measures?
