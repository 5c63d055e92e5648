# Model-written, for an instance of stroop_interference on the dataset simulated.
report: |
  - 69 words (35 congruent, 34 incongruent), 66 presses
  - RT congruent: 612.6ms; incongruent: 686.8ms
  - interference = 686.8-612.6 = +74.2ms
  - incongruent errors: 4/31 answered = 12.9% (11.8% of all 34)
extraction:
  congruent_ms: {value: 612.6, passage: 'RT congruent: 612.6ms'}
  interference_ms: {value: 74.2, passage: interference = 686.8-612.6 = +74.2ms}
  error_rate: {value: 12.9, passage: 4/31 answered = 12.9%}
fields:
- id: congruent_ms
  type: number
  description: the mean reaction time for congruent words, in ms
  choices: []
- id: interference_ms
  type: number
  description: the interference effect, in ms
  choices: []
- id: error_rate
  type: number
  description: the error rate for incongruent words, in percent
  choices: []
checks:
- id: congruent_ms
  unit: numeric
  mode: tolerance
  weight: 30.0
  field: congruent_ms
  reference: 612.5882352941167
  options: {absolute: 2.0, symbol: ms}
- id: interference_ms
  unit: numeric
  mode: tolerance
  weight: 40.0
  field: interference_ms
  reference: 74.2265795206971
  options: {absolute: 2.0, symbol: ms}
- id: error_rate
  unit: numeric
  mode: tolerance
  weight: 30.0
  field: error_rate
  reference: 12.903225806451612
  options: {absolute: 0.2, symbol: '%'}
