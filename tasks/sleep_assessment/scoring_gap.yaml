title: Fill a gap in a hypnogram, in its scorer's manner
family: staging
difficulty: medium
needs: {scorings: 1, channels: {eeg: 1, eog: 1, emg: 1}, rates: {eog: 50}, seconds: 14400, longest: 14400}
instruction: >
  These are four hours of a night's recording, with one EEG, one EOG and the chin EMG, each at its own sampling rate.
  hypnogram.csv gives the stage of each 30 s epoch from the start of the recording. N1, N2, N3 and REM are sleep, and ? is
  unscored. The scores from {start} s to {end} s were lost. Use the scored epochs to learn how each stage looks in this
  person, and restore the 60 missing ones from the signals.

  List the 60 stages (W, N1, N2, N3 or REM) in order, one for each epoch, with repeats written out. They are compared with
  the lost scores by Cohen's kappa. Full marks start at 0.6, which is what two experts typically reach on a half hour like
  this.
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
