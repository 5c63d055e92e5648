title: Flag the epochs that hold a faint real artefact
track: challenge
family: restore
difficulty: hard
version: 2
# It is passed over where the other people's recordings have too few large deflections to lend.
needs:
  conditions: [movement, imagery, oddball, faces, flicker]
  channels: {eeg: 3}
  seconds: 115
  longest: 180
  other_people: [2, 4]
per_person: 2
ceiling: 63
instruction: >
  We want to know how faint an artefact our screening can still catch. epochs.csv holds 75 quiet epochs of 1 s from one
  person, in a random order: three EEG channels in µV at 80 Hz, high-passed at 1 Hz (second-order Butterworth, forward and
  backward), with `epoch` and `sample` counting from 0. To 30 of them we added a real artefact, each a different one. It is a
  large deflection, mostly a blink or a movement, cut from the same channels of someone else's recording, centred on its peak
  and tapered with a Hann window of 0.8 s. It lies wholly inside the epoch, and was scaled down as a whole: with each channel
  in units of its own RMS over the quiet epochs, the artefact's RMS over its 0.8 s and the three channels is between 0.1 and
  0.6.

  Score every epoch, higher where an added artefact is likelier. Save a CSV table with the columns `epoch` and `artefact`, your
  score, as file_check/flags.csv, and name it in your report. It is judged by the area under the ROC curve, where 0.5 scores 0.
checks:
  - {id: flags, unit: sequence, mode: auc, weight: 100, describe: the path of the table of scores}
