title: A consensus of five scorers
family: agreement between scorers
difficulty: hard
needs: {kind: hypnogram, scorings: 5}
per_recording: 2
instruction: >
  Five scorers staged the same night in 30 s epochs. The columns A to E of scorings.csv hold their stages, where ? is
  unscored. Use only the epochs that all five scored.

  Rank the scorers from the most reliable to the least, by the mean of each one's Cohen's unweighted kappa with the other
  four. Then build the consensus hypnogram: each epoch gets the stage with the most votes, and where stages tie for the most,
  it gets the one of those that the highest-ranked of their voters chose.

  Report the ranking, Fleiss' kappa of the five to three decimals, and the percentage of epochs on which all five agree, to
  one decimal. List the consensus's minutes of W, N1, N2, N3 and REM in that order, and the Cohen's kappa with the consensus
  of each of A to E in that order, to three decimals.
checks:
  - id: ranking
    unit: sequence
    mode: ranks
    weight: 20
    choices: [A, B, C, D, E]
    describe: the scorers' letters, from the most reliable to the least
  - {id: fleiss, unit: numeric, weight: 15, absolute: 0.002, describe: Fleiss' kappa}
  - {id: unanimous, unit: numeric, weight: 15, absolute: 0.1, symbol: "%", describe: the percentage of unanimous epochs}
  - id: minutes
    unit: sequence
    mode: values
    weight: 25
    within: 0.55
    describe: the consensus's minutes of W, N1, N2, N3 and REM, in that order
  - id: kappas
    unit: sequence
    mode: values
    weight: 25
    within: 0.0015
    describe: the kappa with the consensus of scorers A to E, in that order
