title: Frontal alpha asymmetry
family: emotion
difficulty: easy
needs: {conditions: [rest, eyes_closed, eyes_open], sites: [F3, F4, F7, F8], seconds: 55}
parameters:
  window: {window: [40, 50]}
  sites:
    choice:
      - {left: F3, right: F4}
      - {left: F7, right: F8}
instruction: >
  For a study of approach and withdrawal I need this person's frontal alpha asymmetry: the natural logarithm of alpha power at
  the right-hand site minus that at the left-hand site, for the pair {sites.left} and {sites.right}. Use the whole file as
  recorded, and Welch's method with 2 s Hann windows, 50% overlap and each segment's mean removed. Alpha power is the sum of
  the bins from 8 Hz up to but not including 13 Hz.

  Report the index to three decimals. By the usual reading, in which alpha power is inverse to cortical activity, which
  hemisphere is the more active, left or right?
checks:
  - {id: asymmetry, unit: numeric, weight: 65, absolute: 0.012, describe: the frontal alpha asymmetry index}
  - id: more_active
    follows_from: [asymmetry]
    unit: categorical
    weight: 35
    describe: the hemisphere that is said to be more active
    choices: [left, right]
