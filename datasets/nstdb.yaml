title: MIT-BIH Noise Stress Test
credit: >-
  Moody, Muldrow and Mark (1984). PhysioNet: Goldberger et al., Circulation 101(23), 2000
licence: ODC-By 1.0
source: https://physionet.org/content/nstdb/1.0.0/
notes: >-
  Record 118 of mitdb with real electrode noise at 6 dB, and the clean record's beat labels.
tested_on: a copy of the record
tier: open
base_url: https://physionet.org/files/nstdb/1.0.0/
folder: nstdb/1.0.0
checksums: SHA256SUMS.txt
# These checksums are of the copies that were tested. The publisher's list overrules them.
recordings:
  - person: '118'
    condition: noisy_ecg
    file: 118e06.hea
    bytes: 169
    sha256: 399dac2f5915d0975873d714e9d1893049bae47a4fd23133007fc253831de9f0
    companions:
      - {file: 118e06.dat, bytes: 2600000, sha256: 2805aa7e3e98f3ebb7bf64ca4ca7fe78507ee9a5522d3d2fe4c6c108b870974e}
    events:
      - {file: 118e06.atr, bytes: 4622, sha256: 77afd5400648d128223d5029a49c442f5abd65ba997f732489cb8eed39d71551}
