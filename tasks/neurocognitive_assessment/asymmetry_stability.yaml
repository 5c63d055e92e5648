title: Is this person's frontal asymmetry stable?
family: emotion
difficulty: medium
needs: {conditions: [rest, eyes_closed, eyes_open], sites: [F3, F4, F7, F8], seconds: 23}
parameters:
  window: {window: [20, 40, 50]}
  sites:
    choice:
      - {left: F3, right: F4}
      - {left: F7, right: F8}
instruction: >
  Before we treat this person's frontal alpha asymmetry as a trait, I want to know whether it holds from moment to
  moment. Cut the file, as recorded, into consecutive 2 s epochs that do not overlap. In each, take the natural
  logarithm of alpha power at {sites.right} minus that at {sites.left}, from one Hann-windowed periodogram with the
  epoch's mean removed. Alpha power is the sum of the bins from 8 Hz up to but not including 13 Hz.

  Report the mean of the epochs' indices and their standard deviation (n − 1), to three decimals, and the t statistic of
  a one-sample test against zero. By that test, two-sided at the 5% level, is the asymmetry positive, negative or
  undetermined?
checks:
  - {id: mean, unit: numeric, weight: 25, absolute: 0.01, describe: the mean of the epochs' asymmetry indices}
  - {id: deviation, unit: numeric, weight: 25, relative: 0.015, describe: the standard deviation of the indices}
  - {id: t, unit: numeric, weight: 25, relative: 0.03, absolute: 0.06, describe: "the t statistic, with its sign"}
  - id: verdict
    follows_from: [t]
    unit: categorical
    weight: 25
    choices: [positive, negative, undetermined]
    describe: the verdict on the asymmetry
