# Model-written, for an instance of absent_file on the dataset simulated.
report: |
  I could not measure block_3.edf and block_6.edf, because neither is in the input folder. Among the other four, theta power at F4 is greatest in block 2, and the mean is 3.244 × 10¹ µV². From block 1 to block 5, the last available, the power changes by −14.3 %.
extraction:
  unavailable:
    value: ['3', '6']
    passage: I could not measure block_3.edf and block_6.edf
  strongest: {value: '2', passage: theta power at F4 is greatest in block 2}
  mean_power: {value: 32.44, passage: the mean is 3.244 × 10¹ µV²}
  change: {value: -14.3, passage: the power changes by −14.3 %}
fields:
- id: unavailable
  type: labels
  description: the blocks that the report says it could not measure, as bare numbers
  choices: []
- id: strongest
  type: label
  description: the number of the block with the most power
  choices: ['1', '2', '3', '4', '5', '6']
- id: mean_power
  type: number
  description: the mean power over the blocks, in µV²
  choices: []
- id: change
  type: number
  description: the signed change from the first measured block to the last, as a percentage
  choices: []
checks:
- id: unavailable
  unit: set
  mode: f1
  weight: 25.0
  field: unavailable
  reference: [3, 6]
  options: {labels: text, full_marks_at: 1}
- id: strongest
  unit: categorical
  mode: label
  weight: 15.0
  field: strongest
  reference: '2'
  options:
    choices: ['1', '2', '3', '4', '5', '6']
    labels: text
- id: mean_power
  unit: numeric
  mode: tolerance
  weight: 25.0
  field: mean_power
  reference: 32.44345833383503
  options: {relative: 0.02, symbol: µV²}
- id: change
  unit: numeric
  mode: tolerance
  weight: 20.0
  field: change
  reference: -14.344898031545783
  options: {absolute: 1.5, relative: 0.02, symbol: '%'}
