title: Is the oddball effect there in single trials, and does it last?
family: attention
difficulty: hard
needs: {conditions: [oddball], channels: {eeg: 4}, events: {target: 15, standard: 40}, seconds: 95}
per_recording: 3
parameters:
  window: {window: [90, 110, 140]}
  channels: {channel: eeg, count: 4}
instruction: >
  Could a brain-computer interface tell from these four channels what this person attends to? The stimuli are annotated
  as target and standard. Keep the recorded reference. Band-pass the whole file to 1-20 Hz with a Butterworth filter of
  design order 4, run forward and backward. Cut trials from 200 ms before to 800 ms after each stimulus (the sample
  nearest its onset), subtract the mean of the 200 ms before the stimulus, and drop a trial from all channels if its
  peak-to-peak amplitude exceeds 100 µV on any. A trial's score on a channel is its mean amplitude from 300 to 500 ms,
  in µV.

  Save file_check/oddball.csv with a row for each channel and the columns channel, sd_uv (the pooled standard deviation
  of the target and the standard scores, from variances with n − 1) and d (the targets' mean score minus the standards',
  over sd_uv), and report the path. Which channel has the largest absolute d? On that channel, how does the targets'
  mean score change from the stimuli before {half} s to the later ones (later minus earlier, in µV)? List the channels
  on which targets and standards differ by Welch's t-test, two-sided at p < 0.05 with no correction, or say none. Say
  briefly whether single trials would be enough, and why.
checks:
  - id: table
    unit: artifact
    mode: table
    weight: 35
    relative: 0.05
    absolute: 0.07
    describe: path of the saved CSV table
  - {id: best_channel, unit: categorical, weight: 15, labels: channels, describe: the channel with the largest absolute d}
  - id: change_uv
    unit: numeric
    weight: 20
    relative: 0.05
    absolute: 0.4
    symbol: µV
    describe: the change in the targets' mean score, later minus earlier, in µV
  - {id: significant, unit: set, weight: 15, labels: channels, describe: the channels on which targets and standards differ}
  - id: outlook
    unit: semantic
    weight: 15
    rubric:
      - id: outlook
        weight: 6
        ask: >
          Does the report say whether single trials would be enough, in agreement with the evidence? Where the largest
          absolute d is between 1.2 and 1.8, either view will do.
      - id: effect_size
        weight: 4
        needs: [outlook]
        ask: Does it argue from the size of the effect or the overlap of the scores, and not from significance alone?
