title: EEG Eye State
credit: >-
  Roesler (2013), who labelled the eyes from video
licence: CC BY 4.0
source: https://doi.org/10.24432/C57G7J
notes: >-
  14 channels at 128 Hz for 117 s, with an offset of about 4 mV and four huge outliers. The events eyes_open and eyes_closed
  last as long as the state.
tested_on: the real files
tier: open
by_hand: Download it from https://doi.org/10.24432/C57G7J and pass the ARFF file to `bbtui data add`.
folder: eeg-eye-state
# The publisher lists no checksums. These are of the copies that were tested.
recordings:
  - {person: one, condition: eyes_alternating, layout: eye-state, file: EEG Eye State.arff, bytes: 1696426, sha256: 693c689be416df0b487b45b5b58a44896fbcd0be72b4ef161d5cc34e2c66c928}
