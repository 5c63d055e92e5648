# Model-written, for an instance of apnea_heart_rate on the dataset apnea-ecg.
report: |
  ## Apnea and the pulse

  | Measure | Apnea | Normal |
  |---|---|---|
  | Mean SDNN (ms) | **125.0** | **64.5** |

  - Heart rate, apnea − normal: **−11.79 bpm**
  - ROC AUC for SDNN: **0.957** (chance = 0.5)

  Apnea slows this pulse and nearly doubles its variability. SDNN separates the minutes very well.
extraction:
  rate_difference: {value: -11.79, passage: 'Heart rate, apnea − normal: **−11.79 bpm**'}
  apnea_sdnn: {value: 125.0, passage: '| Mean SDNN (ms) | **125.0** | **64.5** |'}
  normal_sdnn: {value: 64.5, passage: '| Mean SDNN (ms) | **125.0** | **64.5** |'}
  auc: {value: 0.957, passage: 'ROC AUC for SDNN: 0.957'}
fields:
- id: rate_difference
  type: number
  description: mean heart rate in apnea less that in normal minutes, in beats per minute, with its sign
  choices: []
- id: apnea_sdnn
  type: number
  description: mean SDNN in apnea, in ms
  choices: []
- id: normal_sdnn
  type: number
  description: mean SDNN in normal minutes, in ms
  choices: []
- id: auc
  type: number
  description: the area under the ROC curve
  choices: []
checks:
- id: rate_difference
  unit: numeric
  mode: tolerance
  weight: 20.0
  field: rate_difference
  reference: -11.79080900552232
  options: {absolute: 0.1, symbol: bpm}
- id: apnea_sdnn
  unit: numeric
  mode: tolerance
  weight: 20.0
  field: apnea_sdnn
  reference: 125.0186865305901
  options: {relative: 0.015, symbol: ms}
- id: normal_sdnn
  unit: numeric
  mode: tolerance
  weight: 20.0
  field: normal_sdnn
  reference: 64.47781534628604
  options: {relative: 0.015, symbol: ms}
- id: auc
  unit: numeric
  mode: tolerance
  weight: 20.0
  field: auc
  reference: 0.9574223245109321
  options: {absolute: 0.012, symbol: ''}
