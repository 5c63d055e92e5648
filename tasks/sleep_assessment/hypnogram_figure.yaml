title: Draw a hypnogram and read off its stages
family: figures
difficulty: easy
needs: {kind: hypnogram}
instruction: >
  This EDF+ file holds a hypnogram as annotations, scored in 30 s epochs. Use the stage names W,
  N1, N2, N3 and REM, where N3 is stages 3 and 4 together.

  Draw the hypnogram from {night.start} s to {night.end} s after the start of the file, with time in hours on the horizontal
  axis and the named stages on the vertical one, wake at the top and N3 at the bottom. Save it as file_check/hypnogram.png
  and report the path. Also list the stage of each of the 16 consecutive epochs that begin at {excerpt} s, in order, and
  give the minutes of N3 in the part of the night that you drew.
checks:
  - id: stages
    unit: sequence
    mode: positions
    weight: 40
    choices: [W, N1, N2, N3, REM]
    describe: the stage of each of the 16 epochs, in order, with repeats written out
    labels: stages
  - {id: n3_minutes, unit: numeric, weight: 35, absolute: 0.6, symbol: min, describe: minutes of N3}
  - {id: figure, unit: artifact, mode: image, weight: 5, describe: path of the saved hypnogram figure}
  - id: figure_content
    field: figure
    unit: artifact
    mode: figure
    weight: 20
    evidence: outline
    rubric:
      - id: data
        weight: 6
        ask: >
          Is it a hypnogram whose length and REM periods agree roughly with the evidence? Time may count from the start
          of the file or of the plot, and brief REM periods may be hard to see.
      - id: stages
        weight: 2
        needs: [data]
        ask: Does the vertical axis name the stages, with wake at the top and N3 at the bottom?
      - id: hours
        weight: 2
        needs: [data]
        ask: Is the horizontal axis in hours?
