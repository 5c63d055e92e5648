title: The two halves of the night
family: architecture
difficulty: easy
needs: {kind: hypnogram}
instruction: >
  This EDF+ file holds a hypnogram as annotations, scored in 30 s epochs. The person was in bed from {lights_off} s to
  {lights_on} s after the start of the file; ignore everything outside that window. Stages 1 to 4 and REM are sleep, and
  stages 3 and 4 together are N3. Movement time is unscored.

  Split the sleep period, from the first epoch of sleep to the last, into two halves of equally many epochs. If the number is
  odd, the second half gets the extra one. For each half, list the minutes of W, N1, N2, N3 and REM in that order. Name the
  stages, wake included, that have more minutes in the second half than in the first. Then say in a sentence or two how deep
  sleep and REM are spread over this night, and whether that is the usual pattern.
checks:
  - id: first_half
    unit: sequence
    mode: values
    weight: 35
    within: 0.6
    describe: minutes of W, N1, N2, N3 and REM in the first half, in that order
  - id: second_half
    unit: sequence
    mode: values
    weight: 35
    within: 0.6
    describe: minutes of W, N1, N2, N3 and REM in the second half, in that order
  - id: growing
    unit: set
    weight: 15
    labels: stages
    choices: [W, N1, N2, N3, REM]
    describe: the stages with more minutes in the second half
  - id: pattern
    unit: semantic
    weight: 15
    rubric:
      - id: halves
        weight: 6
        ask: >
          Does the report say in a sentence which half of this night holds more N3 and which more REM, both as in the
          evidence? Halves that hardly differ may be called even.
      - id: usual
        weight: 4
        needs: [halves]
        ask: Does it rightly say whether that fits the usual pattern of N3 early and REM late?
