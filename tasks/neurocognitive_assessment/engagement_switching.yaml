title: Replay an engagement-driven autopilot
family: workload
difficulty: medium
needs: {conditions: [arithmetic, stroop, attention, graded_load], sites: [Cz, P3, Pz, P4], seconds: 23}
parameters:
  window: {window: [20, 30]}
instruction: >
  Our adaptive cockpit hands a task to the autopilot while the operator's engagement is rising, and back while it is
  falling. Replay it on this recording. The engagement index is beta power (13-22 Hz) divided by the sum of theta power
  (4-8 Hz) and alpha power (8-13 Hz), with each power first summed over Cz, P3, Pz and P4. Compute it in whole 4 s
  windows that start at 0 s and then every 2 s. Use the signals as recorded, and Welch's method with 2 s Hann windows,
  50% overlap and each segment's mean removed. Band power is the sum of the bins times the bin width; a band includes
  its lower edge and not its upper.

  Every window but the first gives a decision: automatic if its index is higher than that of the window before, and
  manual if not. List the decisions in order. Also report the mean index over all the windows, to three significant
  figures, and the start time in seconds of the window with the highest index.
checks:
  - id: decisions
    unit: sequence
    mode: kappa
    weight: 45
    choices: [automatic, manual]
    describe: the decisions in order, each as automatic or manual
  - {id: mean_index, unit: numeric, weight: 35, relative: 0.02, describe: the mean engagement index}
  - id: peak_start
    unit: numeric
    weight: 20
    absolute: 0.1
    symbol: s
    describe: the start of the window with the highest index, in seconds
