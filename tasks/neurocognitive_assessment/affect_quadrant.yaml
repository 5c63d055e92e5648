title: A change of state in the valence-arousal plane
family: emotion
difficulty: medium
needs: {pair: [rest, arithmetic], sites: [F3, F4], seconds: 23}
per_recording: 2
parameters:
  window: {window: [20, 30, 40]}
instruction: >
  Recordings A and B are two sessions of one person. We place a session in the valence-arousal plane from the alpha
  (8-13 Hz) and beta (13-30 Hz) power at F3 and F4. Arousal is the summed beta power of the two sites over their summed
  alpha power. Valence is the alpha/beta ratio at F4 minus the alpha/beta ratio at F3. Use the whole files as recorded,
  and Welch's method with 2 s Hann windows, 50% overlap and each segment's mean removed. Band power is the sum of the
  bins times the bin width; a band includes its lower edge and not its upper.

  Report the change in arousal and the change in valence from A to B (B minus A), to three decimals. Which way did the
  person move: excited (both rose), tense (arousal rose and valence fell), calm (arousal fell and valence rose) or bored
  (both fell)?
checks:
  - id: arousal_change
    unit: numeric
    weight: 35
    relative: 0.03
    absolute: 0.008
    describe: the change in arousal, B minus A
  - id: valence_change
    unit: numeric
    weight: 35
    relative: 0.03
    absolute: 0.008
    describe: the change in valence, B minus A
  - {id: quadrant, unit: categorical, weight: 30, choices: [excited, tense, calm, bored], follows_from: [arousal_change, valence_change], describe: the way the person moved}
