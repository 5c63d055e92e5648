title: A visual oddball on a Muse headband
credit: Barachant and the NeuroTechX eeg-notebooks contributors
licence: BSD-3-Clause
source: https://github.com/NeuroTechX/eeg-notebooks_v0.1
notes: TP9, AF7, AF8 and TP10 at 256 Hz for 120 s. Subject 2 is noisy.
tested_on: the real files
tier: open
base_url: https://raw.githubusercontent.com/NeuroTechX/eeg-notebooks_v0.1/HEAD/
reading:
  sfreq: 256
  unit: [uV]
  event_names: {'1': standard, '2': target}
folder: muse-p300
header: 'timestamps,TP9,AF7,AF8,TP10,Right AUX,Marker0?\r?\n'
series:
  - {file: 'P300/(?P<person>subject\d+)/session\d+/(data|recording)_[\d._-]+(\.csv)+', condition: oddball}
# The publisher lists no checksums. These are of the copies that were tested.
recordings:
  - {person: subject1, condition: oddball, file: data/visual/P300/subject1/session1/data_2017-02-04-15_45_13.csv, bytes: 1616909, sha256: a383d9a381019a9a5453ea6b6e358a8039265ff85f7cbaa660321b6f4604e6d2}
  - {person: subject2, condition: oddball, file: data/visual/P300/subject2/session1/data_2017-02-09-18.12.53.csv, bytes: 1623994, sha256: 1a53e95c83f97f39f76024eeee31b493925316216275e2e79949e29c2cdb3abd}
  - {person: subject3, condition: oddball, file: data/visual/P300/subject3/session1/data_2018-04-15-17.31.22.csv, bytes: 1457739, sha256: a357827e92233330ae384fd370bc80a5f17d10e564372fb000fc345a5c859ab3}
  - {person: subject1, condition: oddball, file: data/visual/P300/subject1/session1/data_2017-02-04-15_47_49.csv, bytes: 1623566, sha256: a1fdffdf1fe31be64e525ae76f5a66a4222d835e023350439bbaaf9380c4b06e}
  - {person: subject1, condition: oddball, file: data/visual/P300/subject1/session1/data_2017-02-04-15_51_07.csv, bytes: 1621163, sha256: ae425485d202b7a3b7d875b883abafe5eff1836e6d150dd5c99464f762439a0d}
  - {person: subject1, condition: oddball, file: data/visual/P300/subject1/session1/data_2017-02-04-15_55_07.csv, bytes: 1613279, sha256: a3346a2c576568622c638318440d199869479a9ad26effcd9c3131f78a2b6dc8}
  - {person: subject5, condition: oddball, file: data/visual/P300/subject5/session1/data_2018-04-15-20.08.41.csv, bytes: 1436643, sha256: 333fca9e4437f6415a8ff59c53d6ac66d71d1621a2a006bd83990317714f5610}
  - {person: subject5, condition: oddball, file: data/visual/P300/subject5/session1/data_2018-04-15-20.15.09.csv, bytes: 1460046, sha256: 0417f8d8843d36dc4a7436cff4829fa3d57cc222d33dff1f26842cfa7b2f8532}
  - {person: subject5, condition: oddball, file: data/visual/P300/subject5/session1/data_2018-04-15-20.21.04.csv, bytes: 1453549, sha256: 0c4c072e2dc824af39af897c30bf59942409362949fb73f5edee5e9c96f8e43a}
