title: A workload index over time, in two sessions
family: workload
difficulty: hard
needs: {pair: [rest, arithmetic], sites: [F3, Fz, F4, P3, Pz, P4], seconds: 55}
per_recording: 2
parameters:
  window: {window: [50]}
instruction: >
  Recordings A and B are two sessions of one person. We track mental workload with an index: theta power (4-8 Hz) averaged
  over F3, Fz and F4, divided by alpha power (8-13 Hz) averaged over P3, Pz and P4. Re-reference each recording to the average
  of all its channels, cut it into consecutive 10 s blocks numbered from 1, and compute the index in each block. Use Welch's
  method with 2 s Hann windows, 50% overlap and each segment's mean removed. Band power is the sum of the bins
  times the bin width; a band includes its lower edge and not its upper.

  Save the indices as file_check/workload.csv, with the columns block, index_a and index_b and one row for each block, and
  report the path. Which session has the higher mean index, and what is that mean? For that session, rank all the blocks from
  the highest index to the lowest. Say in a sentence or two what this suggests about workload, and how far it can be trusted.
checks:
  - {id: table, unit: artifact, mode: table, weight: 30, relative: 0.03, describe: path of the saved CSV table}
  - id: higher_session
    unit: categorical
    weight: 15
    describe: the session with the higher mean index
    choices: [A, B]
  - {id: higher_mean, unit: numeric, weight: 20, relative: 0.03, describe: the mean index of the session where it is higher}
  - id: block_ranking
    unit: sequence
    mode: ranks
    weight: 20
    labels: numbers
    describe: the block numbers, from the highest index to the lowest
  - id: interpretation
    unit: semantic
    weight: 15
    rubric:
      - id: session
        weight: 6
        ask: >
          Does the report say that the index suggests more workload in the session that the evidence names? Saying only
          which index is higher is a no.
      - id: limit
        weight: 4
        needs: [session]
        ask: >
          Does it give a sound limit of this analysis, such as one person, a short recording, or an index that other
          states also move?
