# Model-written, for an instance of rem_density on the dataset simulated.
report: |
  - 180 s at 100 Hz -> 60 mini-epochs, 58 analysed (dropped #1, #60)
  - criteria: span > 125 µV, r < -0.5
  - phasic (8): 11–13, 15, 16, 19, 23, 24
  - density: 8/58 = 13.79%
  - mean span: ~205.3 µV
extraction:
  phasic:
    value: ['11', '12', '13', '15', '16', '19', '23', '24']
    passage: 'phasic (8): 11–13, 15, 16, 19, 23, 24'
  density: {value: 13.79, passage: 'density: 8/58 = 13.79%'}
  span: {value: 205.3, passage: 'mean span: ~205.3 µV'}
fields:
- id: phasic
  type: labels
  description: the numbers of the phasic mini-epochs
  choices: []
- id: density
  type: number
  description: REM density, as a percentage
  choices: []
- id: span
  type: number
  description: the mean span of the phasic mini-epochs, in µV
  choices: []
checks:
- id: phasic
  unit: set
  mode: f1
  weight: 45.0
  field: phasic
  reference: [11, 12, 13, 15, 16, 19, 23, 24]
  options: {labels: text, full_marks_at: 1}
- id: density
  unit: numeric
  mode: tolerance
  weight: 25.0
  field: density
  reference: 13.793103448275861
  options: {absolute: 0.2, symbol: '%'}
- id: span
  unit: numeric
  mode: tolerance
  weight: 30.0
  field: span
  reference: 205.25887994258505
  options: {relative: 0.02, symbol: µV}
