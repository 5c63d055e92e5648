title: Is the chin atonic in REM sleep?
family: EMG
difficulty: hard
needs: {channels: {emg: 1, eog: 1}, rates: {emg: 100, eog: 50}, scorings: 1, seconds: 1800, longest: null}
instruction: >
  Here are 30 minutes of chin EMG and EOG from one night, and their scoring in hypnogram.csv, whose rows are the 30 s epochs
  from the start of the recording. Number them from 1. I want to know whether muscle tone is suppressed in REM sleep.

  High-pass the EMG at 10 Hz with a Butterworth filter of design order 4, run forward and backward. An epoch's tone is the RMS
  of that signal. Report the median tone in µV of the REM epochs, and that of the NREM epochs (N1, N2 and N3 together). List
  the REM epochs without atonia, which are those whose tone is above the NREM median. Call atonia "lost" if they are more than
  a quarter of the REM epochs, and otherwise "preserved".

  Raised tone might merely accompany bursts of eye movements. So also give Spearman's correlation, over the REM epochs,
  between the tone and the standard deviation of the EOG as recorded, and say briefly what the two signals show together.
checks:
  - {id: rem_tone, unit: numeric, weight: 15, relative: 0.03, symbol: µV, describe: "the median tone in REM, in µV"}
  - {id: nrem_tone, unit: numeric, weight: 15, relative: 0.03, symbol: µV, describe: "the median tone in NREM, in µV"}
  - {id: without_atonia, unit: set, weight: 25, labels: numbers, describe: the numbers of the REM epochs without atonia}
  - {id: atonia, unit: categorical, weight: 10, choices: [preserved, lost], describe: the verdict on atonia}
  - {id: with_eyes, unit: numeric, weight: 20, absolute: 0.04, describe: Spearman's correlation of tone with the EOG}
  - id: explanation
    unit: semantic
    weight: 15
    rubric:
      - id: tone
        weight: 5
        ask: >
          Does the report say in a sentence whether tone is suppressed in REM, by comparing it with NREM or by how much
          of REM lacks atonia, as in the evidence?
      - id: eyes
        weight: 5
        ask: >
          Does it say in words whether raised tone goes with eye movements, in a way that fits the sign and size of the
          correlation in the evidence and claims no more?
