title: Transitions between sleep stages
family: architecture
difficulty: easy
needs: {kind: hypnogram}
parameters:
  stage: {choice: [N1, N2, REM]}
instruction: >
  This EDF+ file holds a hypnogram as annotations, scored in 30 s epochs. The person was in bed from {lights_off} s to
  {lights_on} s after the start of the file; ignore everything outside that window. Stages 1 to 4 and REM are sleep, and
  stages 3 and 4 together are N3. Movement time is unscored.

  Take every pair of neighbouring epochs in which both are scored, and count how often each stage (W, N1, N2, N3, REM) is
  followed by each, itself included. Save the counts as file_check/transitions.csv and report the path. It has the columns
  stage, W, N1, N2, N3 and REM, and one row for each of the five as the earlier stage of the pair.

  Report how many of those pairs are a change of stage, per hour of sleep. Of the pairs that begin in {stage}, what
  percentage end in another stage? And which other stages come directly before {stage} at least once?
checks:
  - {id: table, unit: artifact, mode: table, weight: 35, relative: 0.0001, describe: path of the table of transition counts}
  - {id: changes, unit: numeric, weight: 25, relative: 0.01, absolute: 0.06, symbol: /h, describe: changes of stage per hour of sleep}
  - id: leaving
    unit: numeric
    weight: 25
    relative: 0.01
    absolute: 0.06
    symbol: "%"
    describe: the percentage of the named stage's pairs that end in another stage
  - id: before
    unit: set
    weight: 15
    labels: stages
    choices: [W, N1, N2, N3, REM]
    describe: the other stages that come directly before the named stage
