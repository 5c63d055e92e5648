title: University College Dublin sleep apnea, hypnograms
credit: >-
  McNicholas, Doherty, Ryan, Garvey, Boyle and Chua, St. Vincent's University Hospital and University College Dublin.
  PhysioNet: Goldberger et al., Circulation 101(23), 2000
licence: ODC-By 1.0
source: https://physionet.org/content/ucddb/1.0.0/
notes: >-
  R&K stages of people with suspected sleep apnea. Code 1 is REM. Code 8, in two nights, is not documented and is read as
  unscored.
tested_on: the real files
tier: open
base_url: https://physionet.org/files/ucddb/1.0.0/
folder: ucddb/1.0.0
reading:
  stage_map: {'0': W, '1': REM, '2': N1, '3': N2, '4': N3, '5': N3, '6': '?', '7': '?', '8': '?'}
# The checksums are of the copies that were tested.
recordings:
  - {person: ucddb002, condition: night, kind: hypnogram, file: ucddb002_stage.txt, bytes: 1496, sha256: daf234bef1b80cfe8eaa3070b3c3fe63f6b66302262711e7e730c27183bd6322}
  - {person: ucddb003, condition: night, kind: hypnogram, file: ucddb003_stage.txt, bytes: 1764, sha256: 9cdcb6249526f4712c3eb219a9cdffbce4675024036ad4a1b19a761eda407130}
  - {person: ucddb005, condition: night, kind: hypnogram, file: ucddb005_stage.txt, bytes: 1652, sha256: 708428d0e95086cb178c6ad32a9e604ef4eee0aa44d7e300d88814d655879df6}
  - {person: ucddb006, condition: night, kind: hypnogram, file: ucddb006_stage.txt, bytes: 1616, sha256: fe7d13588ea5c1142187ce030633267477b4dda4ee8a3cdf19a93938bbfcf0a0}
  - {person: ucddb007, condition: night, kind: hypnogram, file: ucddb007_stage.txt, bytes: 1626, sha256: 573ef5438e37a942a15aac12f9635193ff0bf6f12cc2dcddbbafb96c10d0746c}
  - {person: ucddb008, condition: night, kind: hypnogram, file: ucddb008_stage.txt, bytes: 1536, sha256: 6d5f3e840f3f1b10d0f3e5dd73c490b205e385d3533f512cae6b36484afb9cce}
  - {person: ucddb009, condition: night, kind: hypnogram, file: ucddb009_stage.txt, bytes: 1850, sha256: 5a4db4e54d56282c7827e6d3dc7813535c6be83c30e02b1c0924d786aaacde4c}
  - {person: ucddb010, condition: night, kind: hypnogram, file: ucddb010_stage.txt, bytes: 1814, sha256: 1e27e3fd9494d3906e91ea29b42a03bd271ec7bc6061f92573633fac878f8d67}
  - {person: ucddb011, condition: night, kind: hypnogram, file: ucddb011_stage.txt, bytes: 1800, sha256: edae64b012b5745e0c22045b15d37de423ab9b6414d884a1ef4c4377019c5fb9}
  - {person: ucddb012, condition: night, kind: hypnogram, file: ucddb012_stage.txt, bytes: 1728, sha256: dcc217d8e6753223d55c692ddf124f05223ba6f754f285d1bb66c02fba47399c}
  - {person: ucddb013, condition: night, kind: hypnogram, file: ucddb013_stage.txt, bytes: 1622, sha256: 0fe1b387b53c59ef213fc112014a346d4f22b4ecb8a042da598b905d2d8fc5ef}
  - {person: ucddb014, condition: night, kind: hypnogram, file: ucddb014_stage.txt, bytes: 1548, sha256: 2fb6c79f4d8828694f70e0f03e09c873661ee9d15a635453f785bdac828413a4}
  - {person: ucddb015, condition: night, kind: hypnogram, file: ucddb015_stage.txt, bytes: 1832, sha256: e0397f449e92a91dee9996e4111340e496b000cc1305fe239babe8c2bcee967c}
  - {person: ucddb017, condition: night, kind: hypnogram, file: ucddb017_stage.txt, bytes: 1578, sha256: 9648b0beb5910bf4f7e2311f8289d5dba12720e9bcf2e5a18028e53dac78a3c7}
  - {person: ucddb018, condition: night, kind: hypnogram, file: ucddb018_stage.txt, bytes: 1644, sha256: da31ce4db9120d5f245925d882c90e32603e2e6cdfd806b9315c6e370c320f98}
  - {person: ucddb019, condition: night, kind: hypnogram, file: ucddb019_stage.txt, bytes: 1704, sha256: 00e5e818d4e4d7aac01eeedf35a845e0d6a9b2699b4e647744c1cb7f8f237f72}
  - {person: ucddb020, condition: night, kind: hypnogram, file: ucddb020_stage.txt, bytes: 1504, sha256: 92012e1540a8893c5aa04efd3a38b821cf3e5f075668c09d6ec782266b4333ca}
  - {person: ucddb021, condition: night, kind: hypnogram, file: ucddb021_stage.txt, bytes: 1826, sha256: 81a556cdb7f596ea9798cdbe139c10c28943be80ba10f7e185872edab6315275}
  - {person: ucddb022, condition: night, kind: hypnogram, file: ucddb022_stage.txt, bytes: 1574, sha256: c705612baf5bc94843edcf0dc98f422b59e4f9c2b85ad1e9121ad110dd8edcca}
  - {person: ucddb023, condition: night, kind: hypnogram, file: ucddb023_stage.txt, bytes: 1722, sha256: e3d78cb078174240fffd2e50754d09748fe3b1be498f1038a6208062626bc3cd}
  - {person: ucddb024, condition: night, kind: hypnogram, file: ucddb024_stage.txt, bytes: 1816, sha256: 0511183963639467969322fe9810d4d3ccca1f2b1a861f01e77b0f2b0b09ca71}
  - {person: ucddb025, condition: night, kind: hypnogram, file: ucddb025_stage.txt, bytes: 1422, sha256: 40aa4b3bf7df93839032192f75757a8fcbcc0c427b2bf496b43e18782597e49e}
  - {person: ucddb026, condition: night, kind: hypnogram, file: ucddb026_stage.txt, bytes: 1676, sha256: d7d639cbae2baecee95abfa4aa431db3f6f89b79084805fa487fd0487839e5b0}
  - {person: ucddb027, condition: night, kind: hypnogram, file: ucddb027_stage.txt, bytes: 1786, sha256: 020c77c14e235630e78c7ca56afeacd7df83f542805a3d94cfbf47ef17176d87}
  - {person: ucddb028, condition: night, kind: hypnogram, file: ucddb028_stage.txt, bytes: 1442, sha256: dcf5b4f93033eb382ac7db9ffc8424d816196069864a187c33690639f033b173}
