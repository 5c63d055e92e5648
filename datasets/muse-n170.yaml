title: Faces and houses on a Muse headband
credit: >-
  Barachant and the NeuroTechX eeg-notebooks contributors
licence: BSD-3-Clause
source: https://github.com/NeuroTechX/eeg-notebooks_v0.1
notes: >-
  TP9, AF7, AF8 and TP10 at 256 Hz for 120 s. About 195 pictures a run. The N170 response was not checked.
tested_on: the real files
tier: open
base_url: https://raw.githubusercontent.com/NeuroTechX/eeg-notebooks_v0.1/HEAD/
folder: muse-p300
reading:
  sfreq: 256
  unit: [uV]
  event_names: {'1': house, '2': face}
header: 'timestamps,TP9,AF7,AF8,TP10,Right AUX,Marker0?\r?\n'
series:
  - {file: 'N170/(?P<person>subject\d+)/session\d+/(data|recording)_[\d._-]+(\.csv)+', condition: faces}
# The publisher lists no checksums. These are of the copies that were tested.
recordings:
  - {person: subject1, condition: faces, file: data/visual/N170/subject1/session1/data_2017-09-13-15.30.01.csv, bytes: 1479283, sha256: f0b0732555601a258f0764f4c3f4d6d8826977893b4fd2a742199f34e2d3ca99}
  - {person: subject1, condition: faces, file: data/visual/N170/subject1/session1/data_2017-09-13-15.32.50.csv, bytes: 1479036, sha256: 77d013eadb1af31e2f8aa07733e4027cf338119ca7bd5af054b10f2b92cf959e}
  - {person: subject1, condition: faces, file: data/visual/N170/subject1/session1/data_2017-09-13-15.35.26.csv, bytes: 1478811, sha256: ea9c15c8a96e501fbd5a042a97b651c36e73813e09c7d305a26f8e3a5aab5939}
  - {person: subject2, condition: faces, file: data/visual/N170/subject2/session1/data_2018-04-15-21.18.48.csv, bytes: 1443965, sha256: d6ce3bc0fe934e42913851df59657810c2a067f6da41340cc19f69f36a0f777c}
  - {person: subject2, condition: faces, file: data/visual/N170/subject2/session1/data_2018-04-15-21.21.20.csv, bytes: 1445465, sha256: 7d419879d62e0837682493507304125857be60c7fadd5ab3b33a1620ab642424}
