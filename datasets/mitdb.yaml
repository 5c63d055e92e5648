title: MIT-BIH Arrhythmia
credit: >-
  Moody and Mark (2001), whose cardiologists labelled each beat. PhysioNet: Goldberger et al., Circulation 101(23), 2000
licence: ODC-By 1.0
source: https://physionet.org/content/mitdb/1.0.0/
notes: >-
  Two ECG leads at 360 Hz for 30 minutes. Events have WFDB's codes, such as atr:N and atr:V for beats and atr:(AFIB for a
  rhythm. Each record counts as a person, though 201 and 202 are of one.
tested_on: a copy of record 100
tier: open
base_url: https://physionet.org/files/mitdb/1.0.0/
folder: mitdb/1.0.0
checksums: SHA256SUMS.txt
about_megabytes: 94
index: index/mitdb.txt
header: '[12]\d\d 2 360 650000\s+[12]\d\d\.dat 212 200 11 1024 '
series:
  - file: '(?P<person>[12]\d\d)\.hea'
    condition: ambulatory
    companions: ['(?P<person>[12]\d\d)\.dat']
    events: ['(?P<person>[12]\d\d)\.atr']
# These checksums are of the copies that were tested. The publisher's list overrules them.
recordings:
  - person: '100'
    condition: ambulatory
    file: 100.hea
    bytes: 138
    sha256: db882392a66ccc4dee10104082cffa1a6f7fd9dd7d55c281c8345b3c7b9a2a6f
    companions:
      - {file: 100.dat, bytes: 1950000, sha256: b2ea3c250e56e48f4b7b90697832b8ecd1afa1e0bb31f2dcfea4ed6e1075a639}
    events:
      - {file: 100.atr, bytes: 4558, sha256: 8d8a5349fb16638ebbf649f1779d12e96d91b736b2aafe59db43719ae583d471}
