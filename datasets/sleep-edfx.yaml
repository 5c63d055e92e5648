title: Sleep-EDF Expanded, cassette hypnograms
credit: >-
  Kemp, Zwinderman, Tuk, Kamphuisen and Oberye (2000), scored by their technicians. PhysioNet: Goldberger et al.,
  Circulation 101(23), 2000
licence: ODC-By 1.0
source: https://physionet.org/content/sleep-edfx/1.0.0/
notes: R&K stages over 24 h, with no lights-off mark. The annotations name the stages; 3 and 4 are read as N3.
tested_on: the real files of 20 people
tier: starter
base_url: https://physionet.org/files/sleep-edfx/1.0.0/
folder: sleep-edfx/1.0.0
about_megabytes: 0.7
index: index/sleep-edfx.txt
series:
  - {file: '(?P<person>SC4\d\d)\d\w\w-Hypnogram\.edf', condition: night, kind: hypnogram}
# The checksums are the publisher's.
recordings:
  - {person: SC400, condition: night, kind: hypnogram, starter: true, file: sleep-cassette/SC4001EC-Hypnogram.edf, bytes: 4620, sha256: a4cf67694ade1b52a0ddd06d5817fd45d2d3e8bac5302f640f3e9cfbbf12a996}
  - {person: SC400, condition: night, kind: hypnogram, file: sleep-cassette/SC4002EC-Hypnogram.edf, bytes: 4580, sha256: 76e8457a67eaaaa62c7f6cc6e098fbe1c0a9c3fa02fa90ea01460aa481d71e82}
  - {person: SC401, condition: night, kind: hypnogram, starter: true, file: sleep-cassette/SC4011EH-Hypnogram.edf, bytes: 3896, sha256: 5bbf7b4ed8a95c8d20e4347b08c2ded2ee21e2dac4680dedf629795adc2edc83}
  - {person: SC401, condition: night, kind: hypnogram, file: sleep-cassette/SC4012EC-Hypnogram.edf, bytes: 5082, sha256: b6323df8b3867a5fdbd80f0cd8233b59659ac496fa48c8c7277f48bfbb1d9a0e}
  - {person: SC402, condition: night, kind: hypnogram, starter: true, file: sleep-cassette/SC4021EH-Hypnogram.edf, bytes: 4804, sha256: 62b49b26bf08941cb0e974cfeeb0a820bf7dd43fb0c66dd89b4c3a6c0ee45dd8}
  - {person: SC402, condition: night, kind: hypnogram, file: sleep-cassette/SC4022EJ-Hypnogram.edf, bytes: 5292, sha256: 5289ca8a9417307cbbf8b2a4e511909ac742c69d45c17aee7f1731a2a98c49ce}
  - {person: SC403, condition: night, kind: hypnogram, starter: true, file: sleep-cassette/SC4031EC-Hypnogram.edf, bytes: 3700, sha256: 7ec3d3c8d8f1a89d48df4cc85be374fbdf70d4b5ec5ec321c03d586dd2cc1617}
  - {person: SC403, condition: night, kind: hypnogram, file: sleep-cassette/SC4032EP-Hypnogram.edf, bytes: 3800, sha256: 0ef073c5cfba31459732be96cc51e7106d5650c1db1b9669f10c0482844c5641}
  - {person: SC404, condition: night, kind: hypnogram, starter: true, file: sleep-cassette/SC4041EC-Hypnogram.edf, bytes: 4830, sha256: da33d90216e031a6b04c9ebaddcdf7abc223f1e61fd5899093815c7aea65e39a}
  - {person: SC404, condition: night, kind: hypnogram, file: sleep-cassette/SC4042EC-Hypnogram.edf, bytes: 5276, sha256: 28ece9383d5c49f375a34d63c1226cd0eb8c5a4bb9f887eb80c18caccd3bc544}
  - {person: SC405, condition: night, kind: hypnogram, file: sleep-cassette/SC4051EC-Hypnogram.edf, bytes: 3976, sha256: 3551410c52b819efbe6297d333ee729e4f5c7ba11c0cae6d321feee79a39ed43}
  - {person: SC405, condition: night, kind: hypnogram, file: sleep-cassette/SC4052EC-Hypnogram.edf, bytes: 4232, sha256: 4b3f236c98808407386c5c815ee0e2f68330e902dba3b744625981858cb668d9}
  - {person: SC406, condition: night, kind: hypnogram, file: sleep-cassette/SC4061EC-Hypnogram.edf, bytes: 2620, sha256: a99705c2b75462acb6d422681526265e476f0b01708eee2e845d0d89b5aa1ae8}
  - {person: SC406, condition: night, kind: hypnogram, file: sleep-cassette/SC4062EC-Hypnogram.edf, bytes: 3146, sha256: 2f22cf8744e481f3fcb08b22ed884a7b382f5a7d88fea5a13afb6f526ad55e40}
  - {person: SC407, condition: night, kind: hypnogram, file: sleep-cassette/SC4071EC-Hypnogram.edf, bytes: 3628, sha256: f81cfe51fa83a91096e4ba0538168ada9f604e8cb5f9c40849ebdd22c1cfeafd}
  - {person: SC407, condition: night, kind: hypnogram, file: sleep-cassette/SC4072EH-Hypnogram.edf, bytes: 5284, sha256: a87fa7816b6b5c82b2d4d1f9d4b7ff3984232ab2af2a54eeb4b705cfba446f5a}
  - {person: SC408, condition: night, kind: hypnogram, file: sleep-cassette/SC4081EC-Hypnogram.edf, bytes: 4306, sha256: 626b6c685079aa3d185f7af69098b973940733e0cbe9c5d7435495afafdcca2f}
  - {person: SC408, condition: night, kind: hypnogram, file: sleep-cassette/SC4082EP-Hypnogram.edf, bytes: 4668, sha256: 6e51f4ff704d9d0d82fdfd0faf32fa746c596a7f9647708ca5e7a3c0736ac841}
  - {person: SC409, condition: night, kind: hypnogram, file: sleep-cassette/SC4091EC-Hypnogram.edf, bytes: 4474, sha256: 6200f80f2314fc7aefc05c1c7a745776d2631f20115d818b6dcecae663c590d9}
  - {person: SC409, condition: night, kind: hypnogram, file: sleep-cassette/SC4092EC-Hypnogram.edf, bytes: 3662, sha256: d8798c39a56fafbfbb54b371308e4f87913582666fabb3e4b8d765bf0fc4eb21}
  - {person: SC410, condition: night, kind: hypnogram, file: sleep-cassette/SC4101EC-Hypnogram.edf, bytes: 2224, sha256: 1dc87ff1ee449fd66c3254df2073a66c4e1e902ec11143434a82db30eb1622d7}
  - {person: SC410, condition: night, kind: hypnogram, file: sleep-cassette/SC4102EC-Hypnogram.edf, bytes: 3672, sha256: b87e8a1e4068d0f6784bfd36c5c6fefbf852418941ed6491e50d1ba4e2376f8e}
  - {person: SC411, condition: night, kind: hypnogram, file: sleep-cassette/SC4111EC-Hypnogram.edf, bytes: 3876, sha256: da132682072ae2998ef82d3737a3220685e2483b90cf7042ae819cce675cd6d6}
  - {person: SC411, condition: night, kind: hypnogram, file: sleep-cassette/SC4112EC-Hypnogram.edf, bytes: 3876, sha256: fbba528361798834f24b7476672ef4958cb695ff9d17c6ea48117c266491a3d3}
  - {person: SC412, condition: night, kind: hypnogram, file: sleep-cassette/SC4121EC-Hypnogram.edf, bytes: 4012, sha256: ad90e2e20a9ee3d61e8434f2c2efab49583b31c6ed8350157535a5cb085c88ad}
  - {person: SC412, condition: night, kind: hypnogram, file: sleep-cassette/SC4122EV-Hypnogram.edf, bytes: 4510, sha256: 47a19bf81c9bb6d16afc8f3f7296324420d07bd144372abb97e7aac5637a093c}
  - {person: SC413, condition: night, kind: hypnogram, file: sleep-cassette/SC4131EC-Hypnogram.edf, bytes: 4442, sha256: d724153bfa0c4267ced28cc975025e5674e13e2ce4e1f751cad6a30e549f9232}
  - {person: SC414, condition: night, kind: hypnogram, file: sleep-cassette/SC4141EU-Hypnogram.edf, bytes: 3774, sha256: 1e8dc03d9a2159752db262cc5ef1b3140f147445de969b9820292eb3861e2b32}
  - {person: SC414, condition: night, kind: hypnogram, file: sleep-cassette/SC4142EU-Hypnogram.edf, bytes: 3826, sha256: a0e130492b73876fd7cb6a1607a9f83dea31428e14fbba6ebcf28a771aecf3bb}
  - {person: SC415, condition: night, kind: hypnogram, file: sleep-cassette/SC4151EC-Hypnogram.edf, bytes: 3164, sha256: 72e8bf03e6400baac7af5980c340450ebe59a97fca1f5f7ddbe1c94464ddfbf9}
  - {person: SC415, condition: night, kind: hypnogram, file: sleep-cassette/SC4152EC-Hypnogram.edf, bytes: 3394, sha256: 299112b745b5caf02a95ea00c7cc0b007c0f6fe5ce317d2d52d77011bc16f095}
  - {person: SC416, condition: night, kind: hypnogram, file: sleep-cassette/SC4161EC-Hypnogram.edf, bytes: 4656, sha256: 407ff5ffa150e618c90ab27dc64e459312b6a05352fd7c39b98cc2d34fc7846f}
  - {person: SC416, condition: night, kind: hypnogram, file: sleep-cassette/SC4162EC-Hypnogram.edf, bytes: 4120, sha256: a2c9b668ff1a85d607e49ea092f8def51f9c139d4add01b0033dccdcf09c01ba}
  - {person: SC417, condition: night, kind: hypnogram, file: sleep-cassette/SC4171EU-Hypnogram.edf, bytes: 5380, sha256: 648653db6ced819f659c8cb3cbd3952a60cac1705b87209fd033268b6b38b749}
  - {person: SC417, condition: night, kind: hypnogram, file: sleep-cassette/SC4172EC-Hypnogram.edf, bytes: 5560, sha256: 77dd452951e38478a061d5c7f03528670e8eb943091856db3b86ac690229af5f}
  - {person: SC418, condition: night, kind: hypnogram, file: sleep-cassette/SC4181EC-Hypnogram.edf, bytes: 4806, sha256: 9091676b473587c7ec9d35d64464cc0ad3890b6b010418b62aa00d8b6801c5c1}
  - {person: SC418, condition: night, kind: hypnogram, file: sleep-cassette/SC4182EC-Hypnogram.edf, bytes: 3414, sha256: 07b098b1d478ff8352d0061cdd122e1b5ab0cecf55444a334e4b1c208c79d602}
  - {person: SC419, condition: night, kind: hypnogram, file: sleep-cassette/SC4191EP-Hypnogram.edf, bytes: 5282, sha256: bf48c5ddcb7a7e8eff489f273e9d3ffe38f693af0843b727df962572a47a3e24}
  - {person: SC419, condition: night, kind: hypnogram, file: sleep-cassette/SC4192EV-Hypnogram.edf, bytes: 3946, sha256: 59bd5ea5c5a74356a284fab834e4e8130e7b95b37566419cc8de057594dc0474}
