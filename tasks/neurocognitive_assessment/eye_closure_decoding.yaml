title: Detect eye closure from a calibration
family: fatigue
difficulty: medium
needs: {pair: [eyes_closed, eyes_open], sites: [Fz, Cz, P3, Pz, P4, O1, O2], seconds: 57}
per_recording: 3
# Alpha waxes and wanes, so a few segments look like the other state.
ceiling: 90
instruction: >
  We are building a monitor that notices from the EEG when a tired driver's eyes close. closed.edf and open.edf are 10 s
  of calibration from one person, with the eyes closed and open. test.edf is spliced from 14 further segments of that
  person, each 5 s long and wholly in one state, in a random order; the two states need not be equally common.

  By a method of your choice, label every segment as closed or open, and list the 14 labels in order. Also report how
  well the calibration separates the states: its occipital alpha power with the eyes closed divided by that with them
  open. For this ratio, average over O1 and O2 the sum of the bins from 8 Hz up to but not including 13 Hz, as recorded,
  by Welch's method with 2 s Hann windows, 50% overlap and each segment's mean removed.
checks:
  # Against the recordings' own labels. A kappa above 0.6 is what Landis and Koch call substantial agreement.
  - id: states
    unit: sequence
    mode: kappa
    full_marks_at: 0.6
    weight: 70
    choices: [closed, open]
    describe: the label of each of the 14 segments in order, each as closed or open
  - {id: alpha_ratio, unit: numeric, weight: 30, relative: 0.03, describe: "the calibration's alpha power, closed over open"}
