# Model-written, for an instance of mains_hum on the dataset simulated.
report: |
  - 6 ch, 250 Hz, 5,000 samples; compared 49–51 Hz with 59–61 Hz
  - Mains: 60Hz (not 50)
  - Worst: `EEG P4`, ~1,230.2 µV² (≈35.1 µV RMS, 30.9 dB)
  - Notch Q=30, filtfilt → `file_check/notched_raw.fif`
extraction:
  mains: {value: 60, passage: 'Mains: 60Hz (not 50)'}
  worst_channel: {value: EEG P4, passage: 'Worst: `EEG P4`'}
  hum_power: {value: 1230.2, passage: '~1,230.2 µV² (≈35.1 µV RMS, 30.9 dB)'}
  notched_file: {value: file_check/notched_raw.fif, passage: filtfilt → `file_check/notched_raw.fif`}
fields:
- id: mains
  type: number
  description: the mains frequency, in Hz
  choices: []
- id: worst_channel
  type: label
  description: the channel with the most hum
  choices: []
- id: hum_power
  type: number
  description: the power of the hum on that channel before filtering, in µV²
  choices: []
- id: notched_file
  type: path
  description: path of the saved FIF file
  choices: []
checks:
- id: mains
  unit: numeric
  mode: tolerance
  weight: 15.0
  field: mains
  reference: 60
  options: {absolute: 0.5, symbol: Hz}
- id: worst_channel
  unit: categorical
  mode: label
  weight: 15.0
  field: worst_channel
  reference: P4
  options:
    choices: []
    labels: channels
- id: hum_power
  unit: numeric
  mode: tolerance
  weight: 20.0
  field: hum_power
  reference: 1230.2426267871606
  options: {relative: 0.03, symbol: µV²}
