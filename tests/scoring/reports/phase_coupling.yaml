# Model-written, for an instance of phase_coupling on the dataset simulated.
report: |
  ## Alpha phase coupling with Fz

  | Channel | PLV | wPLI | Gap |
  |---|---|---|---|
  | O1 | 0.105 | 0.253 | −0.148 |
  | T8 | 0.243 | 0.038 | 0.205 |
  | P4 | 0.013 | 0.031 | −0.018 |
  | **F3** | **0.746** | 0.117 | **0.629** |

  **F3** has the widest gap. A high PLV with a low wPLI means locking near zero lag, which volume conduction or the shared reference can explain, so it is not evidence of an interaction.
extraction:
  plv:
    value: [0.105, 0.243, 0.013, 0.746]
    passage: |-
      | O1 | 0.105 | 0.253 | −0.148 |
      | T8 | 0.243 | 0.038 | 0.205 |
      | P4 | 0.013 | 0.031 | −0.018 |
      | **F3** | **0.746** | 0.117 | **0.629** |
  wpli:
    value: [0.253, 0.038, 0.031, 0.117]
    passage: |-
      | O1 | 0.105 | 0.253 | −0.148 |
      | T8 | 0.243 | 0.038 | 0.205 |
      | P4 | 0.013 | 0.031 | −0.018 |
      | **F3** | **0.746** | 0.117 | **0.629** |
  widest_gap: {value: F3, passage: F3 has the widest gap.}
fields:
- id: plv
  type: numbers
  description: the PLV of O1, T8, P4, F3, in that order
  choices: []
- id: wpli
  type: numbers
  description: the wPLI of O1, T8, P4, F3, in that order
  choices: []
- id: widest_gap
  type: label
  description: the channel whose PLV exceeds its wPLI by the most
  choices: []
checks:
- id: plv
  unit: sequence
  mode: values
  weight: 30.0
  field: plv
  reference: [0.10461798226197362, 0.24287488307693897, 0.013095647519395981, 0.7461097264167305]
  options: {labels: text, within: 0.015, full_marks_at: 1}
- id: wpli
  unit: sequence
  mode: values
  weight: 40.0
  field: wpli
  reference: [0.25271140324091823, 0.03802620448835188, 0.03138387457522819, 0.1167940869574251]
  options: {labels: text, within: 0.02, full_marks_at: 1}
- id: widest_gap
  unit: categorical
  mode: label
  weight: 15.0
  field: widest_gap
  reference: F3
  options:
    choices: []
    labels: channels
