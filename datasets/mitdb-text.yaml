title: MIT-BIH Arrhythmia, with labels exported as text
credit: >-
  Moody and Mark (2001), whose cardiologists labelled each beat. PhysioNet: Goldberger et al., Circulation 101(23), 2000
licence: ODC-By 1.0
source: https://physionet.org/content/mitdb/1.0.0/
notes: >-
  Five records of mitdb, with the same events, for copies that have no .atr files. Fetch mitdb instead if you can.
tested_on: the real files
tier: open
by_hand: The publisher does not offer these exports. Pass a copy to `bbtui data add`, or fetch it with --mirror.
folder: mitdb
# These checksums are of the copies that were tested.
recordings:
  - person: '106'
    condition: ambulatory
    layout: mitdb-text
    file: 1.0.0/106.hea
    bytes: 152
    sha256: edda68c7de6d1101b23d4f71822dd5660f48db02e8184e048a617a2d60addfe0
    companions:
      - {file: 1.0.0/106.dat, bytes: 1950000, sha256: c017bc18b95b1f970bca143a044ee5d54168648b541e47aa656f2737a59c1202}
    events:
      - {file: annotations-text/106annotations.txt, bytes: 90385, sha256: ee804a7e2287f1f2cb0eb98081eb05aacf0d01d329e275fd9eb7008c2274ba82}
  - person: '108'
    condition: ambulatory
    layout: mitdb-text
    file: 1.0.0/108.hea
    bytes: 303
    sha256: 2cb0924c50f6e1a5b48c77150cc4da07831ca0eb93d1d5f0a13341b834832c69
    companions:
      - {file: 1.0.0/108.dat, bytes: 1950000, sha256: 229a4ef62679dc5c6ea781bfbaec2bd784151fc9f9517f4cdecd533a9431eb20}
    events:
      - {file: annotations-text/108annotations.txt, bytes: 78482, sha256: b2a99a1a5a755a1fc4afacc15050acc58870508bd3ebb74dde6f1c11c5c4a60d}
  - person: '121'
    condition: ambulatory
    layout: mitdb-text
    file: 1.0.0/121.hea
    bytes: 145
    sha256: fa97bd556fc696b806c9cfc2bcea6dbe915be29fd6c29865418cc7399a95fe4b
    companions:
      - {file: 1.0.0/121.dat, bytes: 1950000, sha256: 679f374a7b2557fed04a4bc5648301ce9bdd38e5a4f13b2e63ebbcf7cb3fb482}
    events:
      - {file: annotations-text/121annotations.txt, bytes: 80718, sha256: 50ba107aa6d29e87b8bcc3cda3588ae6b010efa4f8b29897c2c820b883c02627}
  - person: '202'
    condition: ambulatory
    layout: mitdb-text
    file: 1.0.0/202.hea
    bytes: 270
    sha256: 71616890d196c37a79698e5d893fbe8231ea28c65fab3efea0ce3a329ec96dc8
    companions:
      - {file: 1.0.0/202.dat, bytes: 1950000, sha256: 0c990e4142de6be898de4b21bd6e6705cd567e5d97cb731a994dc5aee9c7142d}
    events:
      - {file: annotations-text/202annotations.txt, bytes: 92363, sha256: e20b7341f5fb42859b320f404b0a296ab9d6fc61c10de4da6e9325eb9aaddb0f}
  - person: '223'
    condition: ambulatory
    layout: mitdb-text
    file: 1.0.0/223.hea
    bytes: 251
    sha256: 85bd13b12e47a7bbd6d0d128871625b92af860b87c323cbc13cc6da4bf70f0b4
    companions:
      - {file: 1.0.0/223.dat, bytes: 1950000, sha256: 1d42aa9e13f7349287ae5f0f00b40078c01aadd39e2cad1001ab42d3b7484594}
    events:
      - {file: annotations-text/223annotations.txt, bytes: 113787, sha256: c3fd6b74e6132d4f757262ce32c078f67df142ab2e7ea8cadd9fca1242c1c8df}
