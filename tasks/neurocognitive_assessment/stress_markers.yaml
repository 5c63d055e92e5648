title: Which stress marker works for this person?
family: stress
difficulty: hard
needs: {pair: [rest, arithmetic], sites: [F3, Fz, F4, F8, Cz, Pz], seconds: 23}
per_recording: 2
parameters:
  window: {window: [20, 40, 50]}
instruction: >
  These are one person's recordings at rest (rest.edf) and under the stress of mental arithmetic (task.edf). I want to
  choose a marker for this person among five: theta (4-8 Hz at Fz), alpha (8-13 Hz at Pz), beta (13-30 Hz at Cz) and
  gamma (30-45 Hz at F8), each as the natural logarithm of band power, and asymmetry (log alpha power at F4 minus that
  at F3). Compute them in consecutive 2 s epochs of the signals as recorded, each from one Hann-windowed periodogram
  with its mean removed. Band power is the sum of the bins times the bin width; a band includes its lower edge and not
  its upper.

  With the epochs as observations, report Cohen's d for each marker in the order above: task minus rest, over the pooled
  standard deviation (from variances with n − 1), to two decimals. Rank the five by name from the largest absolute d to
  the smallest. List those that differ by Welch's t-test, two-sided, at the 5% level after Bonferroni correction for
  five tests, or say none. Say which marker you would choose on these statistics alone, and what this analysis cannot
  show.
checks:
  - id: effect_sizes
    unit: sequence
    mode: values
    within: 0.05
    weight: 40
    describe: Cohen's d of theta, alpha, beta, gamma and asymmetry, in that order, with signs
  - id: ranking
    unit: sequence
    mode: ranks
    weight: 20
    choices: [theta, alpha, beta, gamma, asymmetry]
    describe: the markers from the largest absolute d to the smallest, each as one of theta, alpha, beta, gamma and asymmetry
  - id: significant
    unit: set
    weight: 25
    choices: [theta, alpha, beta, gamma, asymmetry]
    describe: the markers that differ after correction, each as one of theta, alpha, beta, gamma and asymmetry
  - id: advice
    unit: semantic
    weight: 15
    rubric:
      - id: choice
        weight: 6
        ask: >
          Does the report choose the marker with the largest effect in the evidence? Where none is significant there,
          declining to choose for that reason is also a yes.
      - id: limit
        weight: 4
        needs: [choice]
        ask: >
          Does it give a sound limit of this analysis, such as epochs that are not independent, a single pair of
          recordings, or effort and muscle activity that cannot be told from stress?
