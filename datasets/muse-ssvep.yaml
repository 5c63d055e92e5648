title: Flicker at 20 and 30 Hz on a Muse headband
credit: >-
  Barachant and the NeuroTechX eeg-notebooks contributors
licence: BSD-3-Clause
source: https://github.com/NeuroTechX/eeg-notebooks_v0.1
notes: >-
  TP9, AF7, AF8 and TP10 at 256 Hz for 120 s. Each event is the start of a flicker.
tested_on: the real files
tier: open
base_url: https://raw.githubusercontent.com/NeuroTechX/eeg-notebooks_v0.1/HEAD/
folder: muse-p300
reading:
  sfreq: 256
  unit: [uV]
  event_names: {'1': flicker_30_hz, '2': flicker_20_hz}
header: 'timestamps,TP9,AF7,AF8,TP10,Right AUX,Marker0?\r?\n'
series:
  - {file: 'SSVEP/(?P<person>subject\d+)/session\d+/(data|recording)_[\d._-]+(\.csv)+', condition: flicker}
# The publisher lists no checksums. These are of the copies that were tested.
recordings:
  - {person: subject1, condition: flicker, file: data/visual/SSVEP/subject1/session1/data_2017-09-14-21.20.04.csv, bytes: 1465885, sha256: 16acb49f4125e34e8c8df331777728e74617de0b4e8b523424f7d3e0d91a13bb}
  - {person: subject1, condition: flicker, file: data/visual/SSVEP/subject1/session1/data_2017-09-14-21.22.51.csv, bytes: 1468726, sha256: ece376d21cc4e7bf56fb0665aa02257dc6a6579787dd33398cb7d86f91c122e7}
  - {person: subject3, condition: flicker, file: data/visual/SSVEP/subject3/session1/data_2018-05-04-18.20.03.csv, bytes: 1479518, sha256: 8392b86e5cb7a6d806a3cc3b595037f2988b4d889711566c0c0cc7b0649801ee}
  - {person: subject3, condition: flicker, file: data/visual/SSVEP/subject3/session3/recording_2018-05-29-19.58.05.csv.csv, bytes: 1408402, sha256: d820eeac8d574171c87f3212b02e6cec1cf1fe64ebdfa4d5febfbf51477e3c17}
