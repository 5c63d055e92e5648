title: Where do pleasant and unpleasant clips differ?
family: emotion
difficulty: hard
needs: {conditions: [emotion], sites: [F7, F8, T7, T8, C3, C4, P7, P8], events: {positive: 5, negative: 5}, longest: 3600}
per_recording: 2
parameters:
  band:
    choice:
      - {name: beta, low: 13, high: 30}
      - {name: gamma, low: 30, high: 45}
instruction: >
  This person watched film clips, whose onsets are annotated as positive, negative or neutral. I want to know where on
  the scalp the {band.name} response ({band.low}-{band.high} Hz) to positive clips differs from that to negative ones. A
  clip's response on a channel is its power from 1 s to 8 s after the onset, in dB relative to the power in the 3 s just
  before that same onset. Use the signals as recorded, and Welch's method with 2 s Hann windows, 50% overlap and each
  segment's mean removed. Band power is the sum of the bins times the bin width; a band includes its lower edge and not
  its upper.

  Average the dB values over the clips of each class. Save them as file_check/responses.csv, with the columns channel,
  positive_db and negative_db and a row for each of the eight channels. Draw them as a bar chart, with the two classes
  side by side for each channel, a legend and labelled axes, in file_check/responses.png. Report both paths. On which
  channel is the difference between the classes largest in size, and what is it there (positive minus negative, in dB)?
  List the channels on which the clips' responses differ between the classes by Welch's t-test, two-sided at p < 0.05
  with no correction, or say none.
checks:
  - {id: table, unit: artifact, mode: table, weight: 30, absolute: 0.06, describe: path of the saved CSV table}
  - {id: top_channel, unit: categorical, weight: 15, labels: channels, describe: the channel where the classes differ most}
  - id: top_difference
    unit: numeric
    weight: 20
    absolute: 0.08
    symbol: dB
    describe: the difference on that channel, positive minus negative, in dB
  - {id: significant, unit: set, weight: 20, labels: channels, describe: the channels on which the test finds a difference}
  - {id: figure, unit: artifact, mode: image, weight: 5, describe: path of the saved bar chart}
  - id: figure_content
    field: figure
    unit: artifact
    mode: figure
    weight: 10
    evidence: outline
    rubric:
      - id: data
        weight: 5
        ask: >
          Does it show values for both classes at each channel, whose signs and sizes agree roughly with the evidence?
      - id: bars
        weight: 2
        needs: [data]
        ask: Is it a bar chart, with the two classes side by side at eight named channels?
      - id: labels
        weight: 3
        needs: [data]
        ask: Does a legend name the classes, and is the axis of the values labelled in dB?
