title: BIDMC, breathing in intensive care
credit: >-
  Pimentel, Johnson, Charlton, Birrenkott, Watkinson, Tarassenko and Clifton (2016), and their two annotators. PhysioNet:
  Goldberger et al., Circulation 101(23), 2000
licence: ODC-By 1.0
source: https://physionet.org/content/bidmc/1.0.0/
notes: >-
  Eight minutes of breathing, pulse wave and ECG at 125 Hz. The events breath_1 and breath_2 are each annotator's breaths.
tested_on: copies of eight people
tier: open
base_url: https://physionet.org/files/bidmc/1.0.0/
folder: bidmc/1.0.0
checksums: SHA256SUMS.txt
about_megabytes: 145
index: index/bidmc.txt
header: 'Time \[s\], (RESP, PLETH|PLETH, RESP), '
series:
  - file: '(?P<person>bidmc_\d\d)_Signals\.csv'
    condition: intensive_care
    layout: bidmc
    events: ['(?P<person>bidmc_\d\d)_Breaths\.csv']
# These checksums are of the copies that were tested. The publisher's list overrules them.
recordings:
  - person: bidmc_11
    condition: intensive_care
    layout: bidmc
    file: bidmc_csv/bidmc_11_Signals.csv
    bytes: 2762383
    sha256: 64b931ccd9f6b94b293a8ff0558eca000d32a8c5c790247c04e5a883b259200f
    events:
      - {file: bidmc_csv/bidmc_11_Breaths.csv, bytes: 1455, sha256: c3b7ba78919895566d6134649bf8b5c7c572d11f32a8845cb1b269d45ec329ca}
  - person: bidmc_12
    condition: intensive_care
    layout: bidmc
    file: bidmc_csv/bidmc_12_Signals.csv
    bytes: 2799995
    sha256: 12b32c92e49c243ce8921b96ff25ac5fa0e6b22c7d1da289336893a3f7f6b32a
    events:
      - {file: bidmc_csv/bidmc_12_Breaths.csv, bytes: 1831, sha256: 754d147e4073d840e2cb668660cf7894debf9995143998e34c136f71d983f19c}
  - person: bidmc_13
    condition: intensive_care
    layout: bidmc
    file: bidmc_csv/bidmc_13_Signals.csv
    bytes: 2760574
    sha256: a8edeba2345203812c8983175998c270642b6fa143a46c13d24dc678050cd35d
    events:
      - {file: bidmc_csv/bidmc_13_Breaths.csv, bytes: 1973, sha256: a5aa67976df1a2fc338b67aa99677e2560cc22aaeb877bc5cac35e9803f15ef6}
  - person: bidmc_14
    condition: intensive_care
    layout: bidmc
    file: bidmc_csv/bidmc_14_Signals.csv
    bytes: 2840388
    sha256: 715637c6c00309746a57933d0074c3565257716521b46aa1810e0e2d91a8db93
    events:
      - {file: bidmc_csv/bidmc_14_Breaths.csv, bytes: 1339, sha256: 49654e35bf41cf668cd661491556242c17b83cf19453320d291666db859a4174}
  - person: bidmc_15
    condition: intensive_care
    layout: bidmc
    file: bidmc_csv/bidmc_15_Signals.csv
    bytes: 2762890
    sha256: 61497ee21946cbef61bec9fe3fde83ea6299a73f675c6b7d9d9dac00e287abdd
    events:
      - {file: bidmc_csv/bidmc_15_Breaths.csv, bytes: 1480, sha256: ca90ae89f4f0d8a6f42f0edf5d84a687731d31c3b235ca7c718793db078978aa}
  - person: bidmc_16
    condition: intensive_care
    layout: bidmc
    file: bidmc_csv/bidmc_16_Signals.csv
    bytes: 2591123
    sha256: cb2a73645b4e6ae9c7bbaad2edb2811664f1a66b51630e2111e1245422c6d0d5
    events:
      - {file: bidmc_csv/bidmc_16_Breaths.csv, bytes: 1881, sha256: a3bb8a50dc5c5bde24eed8c2cd88c026251c67584f61f8ed650ce0c5e31eb9cf}
  - person: bidmc_17
    condition: intensive_care
    layout: bidmc
    file: bidmc_csv/bidmc_17_Signals.csv
    bytes: 2613799
    sha256: 35ee803bafd453f7d57756f0b7a3717367be84c986d20256240c11c81a68fa08
    events:
      - {file: bidmc_csv/bidmc_17_Breaths.csv, bytes: 1661, sha256: 66ff32a2e47e618ea09385be2518a54126b00c675ffa8e9d6f2ae82e2cdba111}
  - person: bidmc_18
    condition: intensive_care
    layout: bidmc
    file: bidmc_csv/bidmc_18_Signals.csv
    bytes: 2793119
    sha256: 2efa8c0a284ea51cbb0eec3e39187ba1b3fa5e989c2414691057b4a43a2f9763
    events:
      - {file: bidmc_csv/bidmc_18_Breaths.csv, bytes: 1737, sha256: 2eb7bc017f9a90977a8dc48542aca72f35b63a9bd7d394140fe10de24b05edf4}
