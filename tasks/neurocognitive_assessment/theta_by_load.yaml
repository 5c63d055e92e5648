title: Frontal theta over four levels of load
family: workload
difficulty: medium
needs: {conditions: [graded_load], sites: [F3, Fz, F4], events: {load_1: 1, load_2: 1, load_3: 1, load_4: 1}, longest: 3600}
per_recording: 2
parameters:
  channel: {choice: [F3, Fz, F4]}
instruction: >
  This person did a memory task in blocks at four levels of load, whose onsets are annotated as load_1 (easiest) to
  load_4. Does frontal theta keep up with the load? Take theta power, the sum of the bins from 4 Hz up to but not
  including 8 Hz, at {channel} as recorded, in the first 20 s of each block. Blinks are frequent, so use Welch's method
  with the median over segments at each frequency, in place of the mean, with 2 s Hann windows, 50% overlap and each
  segment's mean removed. A level's power is the mean of its blocks'.

  Report the power at levels 2, 3 and 4, in that order, in dB relative to level 1, to two decimals. Rank the four
  levels, by their numbers, from the most theta to the least. Is the pattern monotonic or not? Call it monotonic only if
  theta rises at every step of load; a steady fall does not count.
checks:
  - id: gains_db
    unit: sequence
    mode: values
    within: 0.08
    weight: 55
    describe: theta at levels 2, 3 and 4 in dB relative to level 1, in that order
  - id: ranking
    unit: sequence
    mode: ranks
    weight: 25
    labels: numbers
    describe: the four levels as bare numbers, from the most theta to the least
  - id: pattern
    unit: categorical
    weight: 20
    choices: [monotonic, not monotonic]
    describe: the pattern of theta over load
