title: Score half an hour of sleep from the signal
family: staging
difficulty: hard
needs: {scorings: 1, channels: {eeg: 1, eog: 1, emg: 1}, rates: {eog: 50}, seconds: 10800, longest: 10800}
# The solution's fixed thresholds fall a little short on the odd simulated night. They are untried on real ones.
ceiling: 90
instruction: >
  These are three hours of a night's recording, with one EEG, one EOG and the chin EMG, each at its own sampling rate. Score
  the 60 epochs of 30 s from {start} s to {end} s after the start of the file as W, N1, N2, N3 or REM, following the AASM's
  criteria by any method you like. The rest of the file shows what this person's signals look like in other stages.

  List the 60 stages in order, one for each epoch, with repeats written out. They are compared with the recording's own
  scoring by Cohen's kappa. Full marks start at 0.6, which is what two experts typically reach on a half hour like this.
checks:
  # 0.60 is the median over pairs of the Dreem Open Datasets' experts, on half hours chosen by the same rule.
  - id: stages
    unit: sequence
    mode: kappa
    weight: 100
    labels: stages
    full_marks_at: 0.6
    choices: [W, N1, N2, N3, REM]
    describe: the stage of each of the 60 epochs, in order, with repeats written out
