# Model-written, for an instance of gaze_and_alpha on the dataset simulated.
report: |
  - 25 epochs, 11 on target (radius 150 px, ≥60%)
  - off target (14): 5–8, 11–14, 17–20, 23, 25
  - alpha off: 76.6 µV²; on: 147.8 µV²
  - off/on = 0.518 (<0.8) → **lower**
  - alpha halves when the gaze leaves the target
extraction:
  off_target:
    value: ['5', '6', '7', '8', '11', '12', '13', '14', '17', '18', '19', '20', '23', '25']
    passage: 'off target (14): 5–8, 11–14, 17–20, 23, 25'
  alpha: {value: 147.8, passage: 'on: 147.8 µV²'}
  ratio: {value: 0.518, passage: off/on = 0.518}
  verdict: {value: lower, passage: → **lower**}
fields:
- id: off_target
  type: labels
  description: the numbers of the off-target epochs
  choices: []
- id: alpha
  type: number
  description: mean alpha on target, in µV²
  choices: []
- id: ratio
  type: number
  description: the ratio of alpha off target to alpha on target
  choices: []
- id: verdict
  type: label
  description: what alpha off target is called
  choices: [higher, lower, similar]
checks:
- id: off_target
  unit: set
  mode: f1
  weight: 25.0
  field: off_target
  reference: [5, 6, 7, 8, 11, 12, 13, 14, 17, 18, 19, 20, 23, 25]
  options: {labels: text, full_marks_at: 1}
- id: alpha
  unit: numeric
  mode: tolerance
  weight: 20.0
  field: alpha
  reference: 147.8467485687641
  options: {relative: 0.03, symbol: µV²}
- id: ratio
  unit: numeric
  mode: tolerance
  weight: 25.0
  field: ratio
  reference: 0.5180077289106491
  options: {relative: 0.025, symbol: ''}
- id: verdict
  unit: categorical
  mode: label
  weight: 15.0
  field: verdict
  reference: lower
  options:
    choices: [higher, lower, similar]
    labels: text
