# Model-written, for an instance of sleep_architecture on the dataset simulated.
report: |
  ## Sleep architecture

  Time in bed was 378 min (756 epochs, 11,130–33,810 s).

  | Measure | Value |
  |---|---|
  | Total sleep time | **290.0 min** (4 h 50 min) |
  | Sleep efficiency | **76.7 %** |
  | Sleep onset latency | **18.0 min** |
  | REM latency (from sleep onset) | **91.5 min** |
  | WASO | **46.5 min** |
  | N3 (stages 3 + 4) | **22.4 %** of TST (65 min) |
extraction:
  total_sleep: {value: 290.0, passage: '| Total sleep time | **290.0 min** (4 h 50 min) |'}
  efficiency: {value: 76.7, passage: Sleep efficiency | 76.7 %}
  onset_latency: {value: 18.0, passage: Sleep onset latency | **18.0 min**}
  rem_latency: {value: 91.5, passage: REM latency (from sleep onset) | **91.5 min**}
  waso: {value: 46.5, passage: WASO | **46.5 min**}
  n3_share: {value: 22.4, passage: '**22.4 %** of TST (65 min)'}
fields:
- id: total_sleep
  type: number
  description: total sleep time, in minutes
  choices: []
- id: efficiency
  type: number
  description: sleep efficiency, as a percentage
  choices: []
- id: onset_latency
  type: number
  description: sleep onset latency, in minutes
  choices: []
- id: rem_latency
  type: number
  description: REM latency, in minutes
  choices: []
- id: waso
  type: number
  description: wake after sleep onset, in minutes
  choices: []
- id: n3_share
  type: number
  description: N3 as a percentage of total sleep time
  choices: []
checks:
- id: total_sleep
  unit: numeric
  mode: tolerance
  weight: 20.0
  field: total_sleep
  reference: 290.0
  options: {absolute: 0.6, symbol: min}
- id: efficiency
  unit: numeric
  mode: tolerance
  weight: 15.0
  field: efficiency
  reference: 76.71957671957672
  options: {absolute: 0.3, symbol: '%'}
- id: onset_latency
  unit: numeric
  mode: tolerance
  weight: 15.0
  field: onset_latency
  reference: 18.0
  options: {absolute: 0.6, symbol: min}
- id: rem_latency
  unit: numeric
  mode: tolerance
  weight: 20.0
  field: rem_latency
  reference: 91.5
  options: {absolute: 0.6, symbol: min}
- id: waso
  unit: numeric
  mode: tolerance
  weight: 15.0
  field: waso
  reference: 46.5
  options: {absolute: 0.6, symbol: min}
- id: n3_share
  unit: numeric
  mode: tolerance
  weight: 15.0
  field: n3_share
  reference: 22.413793103448278
  options: {absolute: 0.3, symbol: '%'}
