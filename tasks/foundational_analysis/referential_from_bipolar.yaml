title: Recover referential channels from a bipolar export
track: challenge
family: restore
difficulty: hard
version: 2
needs:
  conditions: [arithmetic, eyes_open]
  sites: [Fp1, Fp2, F7, F3, Fz, F4, F8, T7, C3, Cz, C4, T8, P7, P3, Pz, P4, P8, O1, O2]
  seconds: 40
  longest: 120
  other_people: [1, 1]
per_person: 1
ceiling: 60
instruction: >
  An archive kept this EEG only in the longitudinal bipolar montage, but our analysis needs the channels as they were
  recorded, against the amplifier's reference. Its place was not noted; it is usually one ear or both. bipolar.csv holds 30 s
  of the 18 derivations, each the first site minus the second. They link the sites in three groups: left, right and midline.
  No derivation joins one group to another, or to the reference. example.csv holds 10 s of the 19 referential channels of
  another person, who was recorded in the same way. Values are in µV at 80 Hz, high-passed at 1 Hz, and `sample` counts from
  0. Blinks and noisy channels are as they were recorded.

  Estimate the referential F3, F4, T7, T8, Cz, P3, P4 and O1 for every sample of bipolar.csv. Save a CSV table with the column
  `sample` and one column in µV for each of these sites as file_check/sites.csv, and name it in your report. It is judged by
  the variance of the real referential channels that it explains, averaged over the sites. Each site's own mean in every row
  scores 0.
checks:
  - {id: sites, unit: artifact, mode: explained_variance, weight: 100, describe: the path of the table of referential channels}
