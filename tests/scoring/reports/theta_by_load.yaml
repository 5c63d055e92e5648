# Model-written, for an instance of theta_by_load on the dataset simulated.
report: |
  Frontal theta does not keep up with the load. Relative to level 1, power at Fz was −0.65 dB at level 2, −1.39 dB at level 3 and −1.62 dB at level 4. From most theta to least, the order is therefore level 1, level 2, level 3, level 4. In your sense (a rise at every step) the pattern is not monotonic: theta falls steadily instead.
extraction:
  gains_db:
    value: [-0.65, -1.39, -1.62]
    passage: −0.65 dB at level 2, −1.39 dB at level 3 and −1.62 dB at level 4
  ranking:
    value: ['1', '2', '3', '4']
    passage: the order is therefore level 1, level 2, level 3, level 4
  pattern: {value: not monotonic, passage: the pattern is not monotonic}
fields:
- id: gains_db
  type: numbers
  description: theta at levels 2, 3 and 4 in dB relative to level 1, in that order
  choices: []
- id: ranking
  type: labels
  description: the four levels as bare numbers, from the most theta to the least
  choices: []
- id: pattern
  type: label
  description: the pattern of theta over load
  choices: [monotonic, not monotonic]
checks:
- id: gains_db
  unit: sequence
  mode: values
  weight: 55.0
  field: gains_db
  reference: [-0.6495029442538895, -1.3878201238610444, -1.6236016677386984]
  options: {labels: text, within: 0.08, full_marks_at: 1}
- id: ranking
  unit: sequence
  mode: ranks
  weight: 25.0
  field: ranking
  reference: [1, 2, 3, 4]
  options: {labels: text, within: 0.5, full_marks_at: 1}
- id: pattern
  unit: categorical
  mode: label
  weight: 20.0
  field: pattern
  reference: not monotonic
  options:
    choices: [monotonic, not monotonic]
    labels: text
