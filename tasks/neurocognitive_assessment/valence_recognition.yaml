title: Recognise valence from frontal asymmetry
family: emotion
difficulty: hard
needs: {conditions: [emotion], sites: [F3, F4, F7, F8], events: {positive: 7, negative: 7}, longest: 3600}
per_recording: 3
instruction: >
  This person watched film clips, whose onsets are annotated. Three are marked positive and three negative, for
  calibration; the others are marked unknown. Work out the valence of the unknown ones from frontal alpha asymmetry.

  A clip's marker is the natural logarithm of alpha power on the right minus that on the left, computed for the pairs
  F4/F3 and F8/F7 and then averaged over the two. Take the power from 1 s to 8 s after the onset, as recorded, by
  Welch's method with 2 s Hann windows, 50% overlap and each segment's mean removed; alpha power is the sum of the bins
  from 8 Hz up to but not including 13 Hz. People differ in their resting asymmetry, so give each unknown clip the class
  whose mean calibration marker is nearer.

  Report the mean marker of the positive and of the negative calibration clips. Then list the markers of the unknown
  clips, and separately their classes (positive or negative), both in order of time. Give markers to three decimals.
checks:
  - id: positive_mean
    unit: numeric
    weight: 15
    absolute: 0.015
    describe: the mean marker of the positive calibration clips
  - id: negative_mean
    unit: numeric
    weight: 15
    absolute: 0.015
    describe: the mean marker of the negative calibration clips
  - id: markers
    unit: sequence
    mode: values
    within: 0.02
    weight: 25
    describe: the unknown clips' markers, in order of time
  - id: classes
    unit: sequence
    mode: kappa
    weight: 45
    choices: [positive, negative]
    describe: the class of each unknown clip in order of time, each as positive or negative
