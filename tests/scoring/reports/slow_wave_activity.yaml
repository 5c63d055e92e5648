# Model-written, for an instance of slow_wave_activity on the dataset simulated.
report: |
  Across the retained N2/N3 epochs, mean SWA was 4.185 × 10² µV². Relative to that, the first five hours after sleep onset came to 199.7%, 146.9%, 71.8%, 58.6% and 56.7%. The line through ln(SWA) has a slope of −0.166 h⁻¹, or about 15% less each hour, so sleep pressure dissipates as expected.
extraction:
  mean: {value: 418.5, passage: mean SWA was 4.185 × 10² µV²}
  hourly:
    value: [199.7, 146.9, 71.8, 58.6, 56.7]
    passage: 199.7%, 146.9%, 71.8%, 58.6% and 56.7%
  slope: {value: -0.166, passage: a slope of −0.166 h⁻¹}
fields:
- id: mean
  type: number
  description: all-night mean SWA, in µV²
  choices: []
- id: hourly
  type: numbers
  description: SWA in each of the first five hours as a percentage of the all-night mean, in order
  choices: []
- id: slope
  type: number
  description: the slope of ln SWA per hour
  choices: []
checks:
- id: mean
  unit: numeric
  mode: tolerance
  weight: 20.0
  field: mean
  reference: 418.4998717121642
  options: {relative: 0.02, symbol: µV²}
- id: hourly
  unit: sequence
  mode: values
  weight: 35.0
  field: hourly
  reference: [199.71526055055315, 146.88945434023768, 71.7979867607876, 58.64325322498781, 56.65151735875601]
  options: {labels: text, within: 1.5, full_marks_at: 1}
- id: slope
  unit: numeric
  mode: tolerance
  weight: 25.0
  field: slope
  reference: -0.16601194649245696
  options: {absolute: 0.002, relative: 0.02, symbol: /h}
