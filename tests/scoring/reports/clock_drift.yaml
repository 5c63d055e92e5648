# Model-written, for an instance of clock_drift on the dataset eeglab.
report: |
  The two devices share 28 pulses. The fit gives an offset of −35.338 s and a drift of −2.255 × 10² ppm, so the EEG's clock runs slow. On that clock the probes fall at 3.145 s, 17.979 s, 28.777 s, 37.801 s and 46.209 s. Alpha (8–13 Hz) at Fpz is highest after the fifth probe.
extraction:
  matched: {value: 28, passage: The two devices share 28 pulses.}
  offset: {value: -35.338, passage: an offset of −35.338 s}
  drift: {value: -225.5, passage: a drift of −2.255 × 10² ppm}
  probes:
    value: [3.145, 17.979, 28.777, 37.801, 46.209]
    passage: the probes fall at 3.145 s, 17.979 s, 28.777 s, 37.801 s and 46.209 s
  most_alpha: {value: 5, passage: highest after the fifth probe}
fields:
- id: matched
  type: number
  description: the number of pulses that both devices have
  choices: []
- id: offset
  type: number
  description: the offset in seconds, with its sign
  choices: []
- id: drift
  type: number
  description: the drift in ppm, with its sign
  choices: []
- id: probes
  type: numbers
  description: the probes' times on the EEG's clock, in seconds and in order
  choices: []
- id: most_alpha
  type: number
  description: the number of the probe followed by most alpha
  choices: []
checks:
- id: matched
  unit: numeric
  mode: tolerance
  weight: 10.0
  field: matched
  reference: 28
  options: {absolute: 0.0, symbol: ''}
- id: offset
  unit: numeric
  mode: tolerance
  weight: 20.0
  field: offset
  reference: -35.33800005879076
  options: {absolute: 0.003, symbol: s}
- id: drift
  unit: numeric
  mode: tolerance
  weight: 25.0
  field: drift
  reference: -225.4586439255357
  options: {absolute: 10.0, symbol: ppm}
- id: probes
  unit: sequence
  mode: values
  weight: 25.0
  field: probes
  reference: [3.145421564541394, 17.979176412095605, 28.77694141364949, 37.80090642392941, 46.20901031673399]
  options: {labels: text, within: 0.003, full_marks_at: 1}
- id: most_alpha
  unit: numeric
  mode: tolerance
  weight: 20.0
  field: most_alpha
  reference: 5
  options: {absolute: 0.0, symbol: ''}
