# Model-written, for an instance of workload_index on the dataset simulated.
report: |
  ## Workload index

  | Block | A | B |
  |---|---|---|
  | 1 | 0.155 | 0.406 |
  | 2 | 0.152 | 0.417 |
  | 3 | 0.120 | 0.297 |
  | 4 | 0.175 | 0.246 |
  | 5 | 0.150 | 0.363 |

  - **Higher session:** **B**, with a mean index of **0.346** (A: 0.150)
  - **Ranking in B:** 2 > 1 > 5 > 3 > 4
  - **Saved to:** `file_check/workload.csv`

  This suggests more workload in B, but five blocks of one person without artifact rejection are weak evidence.
extraction:
  table: {value: file_check/workload.csv, passage: '**Saved to:** `file_check/workload.csv`'}
  higher_session: {value: B, passage: 'Higher session: B'}
  higher_mean: {value: 0.346, passage: 'with a mean index of **0.346** (A: 0.150)'}
  block_ranking:
    value: ['2', '1', '5', '3', '4']
    passage: '**Ranking in B:** 2 > 1 > 5 > 3 > 4'
fields:
- id: table
  type: path
  description: path of the saved CSV table
  choices: []
- id: higher_session
  type: label
  description: the session with the higher mean index
  choices: [A, B]
- id: higher_mean
  type: number
  description: the mean index of the session where it is higher
  choices: []
- id: block_ranking
  type: labels
  description: the block numbers, from the highest index to the lowest
  choices: []
checks:
- id: higher_session
  unit: categorical
  mode: label
  weight: 15.0
  field: higher_session
  reference: B
  options:
    choices: [A, B]
    labels: text
- id: higher_mean
  unit: numeric
  mode: tolerance
  weight: 20.0
  field: higher_mean
  reference: 0.3458178070916679
  options: {relative: 0.03, symbol: ''}
- id: block_ranking
  unit: sequence
  mode: ranks
  weight: 20.0
  field: block_ranking
  reference: [2, 1, 5, 3, 4]
  options: {labels: text, within: 0.5, full_marks_at: 1}
