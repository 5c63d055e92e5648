title: DYNAM-O's example of sleep EEG
credit: >-
  The Prerau Lab
licence: BSD-3-Clause
source: https://github.com/preraulab/pyDYNAM-O
notes: >-
  84 minutes of one channel at 100 Hz, with stages whose scorer is not stated. One minute is wake.
tested_on: the real files
tier: open
base_url: https://raw.githubusercontent.com/preraulab/pyDYNAM-O/HEAD/
folder: dynamo
# The publisher lists no checksums. These are of the copies that were tested.
recordings:
  - person: example
    condition: sleep
    layout: dynamo
    file: examples/_example_data/segment_data.csv
    bytes: 3727445
    sha256: a8f4490ffb5e0b6c92f09415b45acfb3950cce629834755bdb7e4823cc3590e1
    events:
      - {file: examples/_example_data/segment_stages.csv, bytes: 309, sha256: 25a7d5ff1542d35103a5353c3cb10f23d91435fd773a6659f28e1b243c973621}
