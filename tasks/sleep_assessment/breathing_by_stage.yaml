title: Scored breathing events in REM and NREM sleep
family: breathing and oxygen
difficulty: easy
needs: {scorings: 1, events: {hypopnea: 1}, seconds: 7200, longest: null}
instruction: >
  events.csv lists a night's scored apneas and hypopneas, with onset and duration in seconds from the start of the recording.
  hypnogram.csv gives the stage of each 30 s epoch from the start of the recording. N1, N2, N3 and REM are sleep, and ? is
  unscored. An event belongs to the epoch in which it begins, and those that begin outside sleep do not count.

  Report the apnea-hypopnea index (AHI) per hour of sleep, the AHI in REM per hour of REM, and the AHI in NREM (N1 to N3) per
  hour of NREM, each to two decimals. Are the events REM-predominant, in that the REM AHI is at least twice the NREM AHI (yes
  or no)? In a sentence or two, grade the overall AHI and say what the split between REM and NREM means for this person. An
  AHI under 5 is normal, and 5, 15 and 30 begin the mild, moderate and severe grades.
checks:
  - {id: ahi, unit: numeric, weight: 20, relative: 0.01, absolute: 0.06, symbol: /h, describe: the AHI over all sleep}
  - {id: rem, unit: numeric, weight: 25, relative: 0.01, absolute: 0.06, symbol: /h, describe: the AHI in REM}
  - {id: nrem, unit: numeric, weight: 25, relative: 0.01, absolute: 0.06, symbol: /h, describe: the AHI in NREM}
  - {id: predominant, unit: categorical, weight: 15, choices: ["yes", "no"], follows_from: [rem, nrem], describe: whether the events are REM-predominant}
  - id: meaning
    unit: semantic
    weight: 15
    rubric:
      - id: grade
        weight: 5
        ask: Does the report give the grade that the overall AHI in the evidence has on the task's scale?
      - id: split
        weight: 5
        ask: >
          Does it say in a sentence whether this person's events gather in REM sleep, in agreement with the evidence,
          and without claiming a disorder where the AHI is normal?
