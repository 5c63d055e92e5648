title: A seizure and a quiet stretch of CHB-MIT
credit: >-
  Shoeb (2009) and Guttag (2010); cut by a third party. PhysioNet: Goldberger et al., Circulation 101(23), 2000
licence: ODC-By 1.0
source: https://physionet.org/content/chbmit/1.0.0/
notes: >-
  23 bipolar channels at 256 Hz, for 41 s each, from chb01_03. T8-P8 occurs twice.
tested_on: the real files
tier: open
by_hand: The publisher does not offer these excerpts. Pass a copy to `bbtui data add`, or fetch it with --mirror.
folder: chbmit-excerpts
# These checksums are of the copies that were tested.
recordings:
  - {person: chb01, condition: seizure, file: chb01_03_Seizure.edf, bytes: 488960, sha256: 6c3b6af20586f11800c5ee9ee31d172d22e5fcdf5b1e94db6a2c5e8fa79cb2ec}
  - {person: chb01, condition: no_seizure, file: chb01_03_NonSeizure.edf, bytes: 488960, sha256: 541ef7ba15341ea052831ba0b67dc0a4fc7efeed63441057a764e05db3d3fb69}
