title: Classify workload from a calibration
family: workload
difficulty: hard
needs: {pair: [rest, arithmetic], sites: [F3, Fz, F4, C3, Cz, C4, P3, Pz, P4], seconds: 58}
per_recording: 2
instruction: >
  low.edf and high.edf are 24 s of calibration from one person, at low and at high mental workload. test.edf is spliced
  from 12 further segments of that person, each 4 s long. Please run our nearest-centroid classifier on them.

  Cut all three files into consecutive 4 s segments, and describe each by three features, each the natural logarithm of
  a power that is first averaged over three channels: theta (4-8 Hz; F3, Fz, F4), alpha (8-13 Hz; P3, Pz, P4) and beta
  (13-30 Hz; C3, Cz, C4). Use the signals as recorded, and Welch's method with 2 s Hann windows, 50% overlap and each
  segment's mean removed. Band power is the sum of the bins times the bin width; a band includes its lower edge and not
  its upper. Standardise each feature with the mean and the standard deviation (n − 1) of the 12 calibration segments
  taken together. A test segment gets the class whose calibration centroid is nearer, by Euclidean distance.

  List the 12 test segments' classes in order, each as low or high. Report the distance between the two centroids, to
  two decimals, and the feature on which they lie furthest apart, both in standardised units.
checks:
  - id: classes
    unit: sequence
    mode: kappa
    weight: 50
    choices: [low, high]
    describe: the class of each test segment in order, each as low or high
  - id: distance
    unit: numeric
    weight: 30
    relative: 0.015
    absolute: 0.015
    describe: the distance between the two centroids
  - id: best_feature
    unit: categorical
    weight: 20
    choices: [theta, alpha, beta]
    describe: the feature on which the centroids lie furthest apart
