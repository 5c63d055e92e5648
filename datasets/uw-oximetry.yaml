title: Induced desaturations
credit: >-
  Hoffman et al. (2022)
licence: MIT
source: https://github.com/ubicomplab/oximetry-phone-cam-data
notes: >-
  Four oximeters at once, at 1 Hz for 14 to 19 minutes, while oxygen falls to 63-77%. No events are scored.
tested_on: the real files
tier: open
base_url: https://raw.githubusercontent.com/ubicomplab/oximetry-phone-cam-data/HEAD/
folder: uw-oximetry
# The publisher lists no checksums. These are of the copies that were tested.
recordings:
  - {person: '100001', condition: hypoxia, layout: uw-oximetry, file: data/gt/100001.csv, bytes: 195369, sha256: 49025b1527cd21fa703a4e10d4c5ced40a662f7d81120c1afa33e64c26d39913}
  - {person: '100002', condition: hypoxia, layout: uw-oximetry, file: data/gt/100002.csv, bytes: 201616, sha256: 747a9127889f8a543cca1d147ccbd727e10120bada70af1151b4dbc7e66ed6c5}
  - {person: '100003', condition: hypoxia, layout: uw-oximetry, file: data/gt/100003.csv, bytes: 189292, sha256: bae1f08830d8c42b98e79171fb61f5107f151a4838e16f364335d6010168ba66}
  - {person: '100004', condition: hypoxia, layout: uw-oximetry, file: data/gt/100004.csv, bytes: 180497, sha256: 30b16f52d7f12ea55f1c49b55b69bcf5624661d462893d2e5f6299d9f0aea472}
  - {person: '100005', condition: hypoxia, layout: uw-oximetry, file: data/gt/100005.csv, bytes: 164489, sha256: 0c0d599cdb6af9d2a430441cb269387cdad8b0f8f21038e60d12acd9707c3f2c}
  - {person: '100006', condition: hypoxia, layout: uw-oximetry, file: data/gt/100006.csv, bytes: 148286, sha256: 38556b3c8a0e9bc8ef5f54a34defbad79b4393ecb46f43aa1a9810e6b7840a9b}
