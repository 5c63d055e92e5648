title: EEG Motor Movement/Imagery
credit: >-
  Schalk, McFarland, Hinterberger, Birbaumer and Wolpaw (2004). PhysioNet: Goldberger et al., Circulation 101(23), 2000
licence: ODC-By 1.0
source: https://physionet.org/content/eegmmidb/1.0.0/
notes: >-
  64 channels at 160 Hz: 61 s with the eyes open or closed, and two minutes of moving a fist, both fists or both feet, or
  imagining it. Each person has 14 runs, about 33 MB. Labels are padded with dots, and most files end in zeros.
tested_on: the real files of seven people, with no run of both fists or feet
tier: starter
base_url: https://physionet.org/files/eegmmidb/1.0.0/
folder: eegmmidb/1.0.0
reading:
  event_names: {T0: pause, T1: left, T2: right}
about_megabytes: 3650
index: index/eegmmidb.txt
header: '.{88}Startdate \S+ X X BCI2000 .{100,160}Fc5\. {12}Fc3\. {12}Fc1\. {12}Fcz\.'
series:
  - {file: '(?P<person>S\d{3})R01\.edf', condition: eyes_open}
  - {file: '(?P<person>S\d{3})R02\.edf', condition: eyes_closed}
  - {file: '(?P<person>S\d{3})R(03|07|11)\.edf', condition: movement}
  - {file: '(?P<person>S\d{3})R(04|08|12)\.edf', condition: imagery}
  - file: '(?P<person>S\d{3})R(05|09|13)\.edf'
    condition: movement_fists_feet
    reading: {event_names: {T0: pause, T1: fists, T2: feet}}
  - file: '(?P<person>S\d{3})R(06|10|14)\.edf'
    condition: imagery_fists_feet
    reading: {event_names: {T0: pause, T1: fists, T2: feet}}
# The checksums are the publisher's.
recordings:
  - {person: S001, condition: movement, file: S001/S001R03.edf, bytes: 2596896, sha256: 3427c8d01bff1380bc9ab9f27a35ece2af5dfadf3e291bbc05eb66e4dadbfe2e}
  - {person: S002, condition: eyes_open, starter: true, file: S002/S002R01.edf, bytes: 1275936, sha256: d542689b31c977838f20b1a2062865b98ecf10a7e9702f56f101000d47f2ec68}
  - {person: S002, condition: eyes_closed, starter: true, file: S002/S002R02.edf, bytes: 1275936, sha256: 666a9299341ece77522df050b1ddd128179a540548d82642ba975a65b4f6d84e}
  - {person: S003, condition: eyes_open, starter: true, file: S003/S003R01.edf, bytes: 1275936, sha256: 2af68afa8d4f158a7ae7f3903b66f0947925880639b7a8b5b6bb13b0c6c50f96}
  - {person: S003, condition: eyes_closed, starter: true, file: S003/S003R02.edf, bytes: 1275936, sha256: 41044fea497e05650c4b1f4009011b44a50a6cefd55d5afa9e1d1b7988afd6e5}
  - {person: S004, condition: eyes_open, starter: true, file: S004/S004R01.edf, bytes: 1275936, sha256: 23e9645f492488d2376ac3a606d177043efc6e5fb00281c2d6648e4b06a6ce62}
  - {person: S004, condition: eyes_closed, starter: true, file: S004/S004R02.edf, bytes: 1275936, sha256: 32134f3ce7056fd6487855552636b8f93ea2d67631ef1da6f6474eda6040162f}
  - {person: S026, condition: eyes_open, starter: true, file: S026/S026R01.edf, bytes: 1275936, sha256: 2c4c52f3afd7dc4742bc1b009744da1172bb9c4f45546acee2fef230931d411b}
  - {person: S026, condition: eyes_closed, starter: true, file: S026/S026R02.edf, bytes: 1275936, sha256: 462ce4f1335dcfc319fa4d706b6a23467512366055f0e3283a836a0232891cbb}
  - {person: S026, condition: movement, file: S026/S026R03.edf, bytes: 2555616, sha256: 5ef33f46f67a415ce54210af6ccd112f00a517cba357489f4cb66da7d2e9265f}
  - {person: S026, condition: imagery, file: S026/S026R04.edf, bytes: 2555616, sha256: 1e6bb923f94a3b28354244ea4302d213e1656bb309fe3b3ab069e9dc0b2d62ea}
  - {person: S070, condition: eyes_open, starter: true, file: S070/S070R01.edf, bytes: 1275936, sha256: 5dbb88fd5e39ce0aae257321765c2b9fd67ee9248993c55fdcccf79605442f23}
  - {person: S070, condition: eyes_closed, starter: true, file: S070/S070R02.edf, bytes: 1275936, sha256: 26e7f3e389e357fe2070157a1d4fa0f504cb8e9cefbfcbb2f1cc5997e71a0e7c}
  - {person: S001, condition: eyes_open, file: S001/S001R01.edf, bytes: 1275936, sha256: 4743b736131a7e147c150e8b37711029b6cda5e356c4b3e8261a03cdcaaf8b0c}
  - {person: S001, condition: eyes_closed, file: S001/S001R02.edf, bytes: 1275936, sha256: 31a95e0a880e6c3d89960d9d62c144f24cc4e9f5d7e93c7f864ef61cd49e847e}
  - {person: S001, condition: imagery, file: S001/S001R04.edf, bytes: 2596896, sha256: 3d161f88e1c00632585287d2ce584c2bc0f08862438eb255ea8723e00fac693d}
  - {person: S001, condition: movement, file: S001/S001R07.edf, bytes: 2596896, sha256: 6320a941815eb7a0bc632e32c07c88b6e2281a0e2f177e8f49e2d0a16231145c}
  - {person: S001, condition: imagery, file: S001/S001R08.edf, bytes: 2596896, sha256: 358fb5189220725141968ae285fbe9e3f36210b834ffba71d940af308e3aca68}
  - {person: S001, condition: movement, file: S001/S001R11.edf, bytes: 2596896, sha256: d5296b9232b0ad88b7022155cbcde618df44d4b0db046ce3bec54f8f8644207a}
  - {person: S001, condition: imagery, file: S001/S001R12.edf, bytes: 2596896, sha256: 2b281c9b687b4c4176e83251d74743721f2d6ebd76656a972a3b9c44d9d88cd5}
  - {person: S003, condition: movement, file: S003/S003R03.edf, bytes: 2596896, sha256: ebf184ea51d9aa3178190583f428db02f184e22412ff300a5f224776d1e8dbb4}
  - {person: S079, condition: eyes_open, file: S079/S079R01.edf, bytes: 1275936, sha256: 5dbffbbbeb71b073533cd280510875199ac7b00e5c6225f95c1b88dcf2fbed1a}
  - {person: S079, condition: eyes_closed, file: S079/S079R02.edf, bytes: 1275936, sha256: 1a43e3f707804eaeec05bda7513e811ada8701131b93650de93131e2e1befb88}
  - {person: S079, condition: imagery, file: S079/S079R04.edf, bytes: 2596896, sha256: 5538f0fbeb647ea7577e448856433edd3c3884516ef6bc5bf10d601cc62824ac}
