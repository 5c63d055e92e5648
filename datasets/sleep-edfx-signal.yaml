title: Sleep-EDF Expanded, cassette recordings
credit: >-
  Kemp, Zwinderman, Tuk, Kamphuisen and Oberye (2000), scored by their technicians. PhysioNet: Goldberger et al.,
  Circulation 101(23), 2000
licence: ODC-By 1.0
source: https://physionet.org/content/sleep-edfx/1.0.0/
notes: >-
  One or two nights a person: two EEG derivations and an EOG at 100 Hz, and airflow and an EMG envelope at 1 Hz, for about
  22 h.
tested_on: the real hypnograms, and the first five minutes of one recording
tier: nights
base_url: https://physionet.org/files/sleep-edfx/1.0.0/
folder: sleep-edfx/1.0.0
about_megabytes: 7300
index: index/sleep-edfx.txt
series:
  - file: '(?P<person>SC4\d\d)(?P<night>\d)\w0-PSG\.edf'
    condition: whole_night
    scorings: ['(?P<person>SC4\d\d)(?P<night>\d)\w\w-Hypnogram\.edf']
# The checksums are the publisher's.
recordings:
  - person: SC400
    condition: whole_night
    file: sleep-cassette/SC4001E0-PSG.edf
    sha256: 2b40a18adf76af69a42d6db1f30f31d26b369f6d27ca0050ef30147ef892b131
    scorings:
      - {file: sleep-cassette/SC4001EC-Hypnogram.edf, bytes: 4620, sha256: a4cf67694ade1b52a0ddd06d5817fd45d2d3e8bac5302f640f3e9cfbbf12a996}
  - person: SC401
    condition: whole_night
    file: sleep-cassette/SC4011E0-PSG.edf
    sha256: 9e4c34f3f631275990fd7a2d61a24e998c7b03eb9b37ebe5cd7c8323d8310a15
    scorings:
      - {file: sleep-cassette/SC4011EH-Hypnogram.edf, bytes: 3896, sha256: 5bbf7b4ed8a95c8d20e4347b08c2ded2ee21e2dac4680dedf629795adc2edc83}
  - person: SC402
    condition: whole_night
    file: sleep-cassette/SC4021E0-PSG.edf
    sha256: 810adaedf42621e389ca767274045fbafb123bbc5d99bc15ce2c5bacb52e378c
    scorings:
      - {file: sleep-cassette/SC4021EH-Hypnogram.edf, bytes: 4804, sha256: 62b49b26bf08941cb0e974cfeeb0a820bf7dd43fb0c66dd89b4c3a6c0ee45dd8}
  - person: SC403
    condition: whole_night
    file: sleep-cassette/SC4031E0-PSG.edf
    sha256: ce2314a60dd6e1437f9cd720c2e59c23aabe471e4821f9544593109a9b0715dd
    scorings:
      - {file: sleep-cassette/SC4031EC-Hypnogram.edf, bytes: 3700, sha256: 7ec3d3c8d8f1a89d48df4cc85be374fbdf70d4b5ec5ec321c03d586dd2cc1617}
  - person: SC404
    condition: whole_night
    file: sleep-cassette/SC4041E0-PSG.edf
    sha256: 28ae3a51cca93bb1502a2c613b4a84758d09feee042b925a09a7cdce0c1bf4f5
    scorings:
      - {file: sleep-cassette/SC4041EC-Hypnogram.edf, bytes: 4830, sha256: da33d90216e031a6b04c9ebaddcdf7abc223f1e61fd5899093815c7aea65e39a}
  - person: SC405
    condition: whole_night
    file: sleep-cassette/SC4051E0-PSG.edf
    sha256: e460a9589726f19a1fe544fb79c46f82562229f19696e0c0fb5ffd9f959dab7c
    scorings:
      - {file: sleep-cassette/SC4051EC-Hypnogram.edf, bytes: 3976, sha256: 3551410c52b819efbe6297d333ee729e4f5c7ba11c0cae6d321feee79a39ed43}
  - person: SC406
    condition: whole_night
    file: sleep-cassette/SC4061E0-PSG.edf
    sha256: 8a1c1d812f3207e006c8f1ae7b7a9d5625a8aaba09869aea42562ac61d1c984a
    scorings:
      - {file: sleep-cassette/SC4061EC-Hypnogram.edf, bytes: 2620, sha256: a99705c2b75462acb6d422681526265e476f0b01708eee2e845d0d89b5aa1ae8}
  - person: SC407
    condition: whole_night
    file: sleep-cassette/SC4071E0-PSG.edf
    sha256: 417081e551fb60e3a735059c5df4ee2cf320cb342c563e666cb2b3fde98f64e3
    scorings:
      - {file: sleep-cassette/SC4071EC-Hypnogram.edf, bytes: 3628, sha256: f81cfe51fa83a91096e4ba0538168ada9f604e8cb5f9c40849ebdd22c1cfeafd}
  - person: SC408
    condition: whole_night
    file: sleep-cassette/SC4081E0-PSG.edf
    sha256: 3210ff3851996b1d04fb879765ebb3de6012152fab6fcbb11896c7636068e6dc
    scorings:
      - {file: sleep-cassette/SC4081EC-Hypnogram.edf, bytes: 4306, sha256: 626b6c685079aa3d185f7af69098b973940733e0cbe9c5d7435495afafdcca2f}
  - person: SC409
    condition: whole_night
    file: sleep-cassette/SC4091E0-PSG.edf
    sha256: db5ac16a5438a0ff1e67dbf4c729e3b42ffc131c3e586370c8f8297591960476
    scorings:
      - {file: sleep-cassette/SC4091EC-Hypnogram.edf, bytes: 4474, sha256: 6200f80f2314fc7aefc05c1c7a745776d2631f20115d818b6dcecae663c590d9}
  - person: SC410
    condition: whole_night
    file: sleep-cassette/SC4101E0-PSG.edf
    sha256: 90f0cb69b101e60f7ebc1d52216677a5aa420fbd2dce3909eaaca373d921a099
    scorings:
      - {file: sleep-cassette/SC4101EC-Hypnogram.edf, bytes: 2224, sha256: 1dc87ff1ee449fd66c3254df2073a66c4e1e902ec11143434a82db30eb1622d7}
  - person: SC411
    condition: whole_night
    file: sleep-cassette/SC4111E0-PSG.edf
    sha256: 6bb1ba9fdf0bfab05aeba98edded640ce65a05d286115ceadb38dd8d4dfae0b8
    scorings:
      - {file: sleep-cassette/SC4111EC-Hypnogram.edf, bytes: 3876, sha256: da132682072ae2998ef82d3737a3220685e2483b90cf7042ae819cce675cd6d6}
  - person: SC412
    condition: whole_night
    file: sleep-cassette/SC4121E0-PSG.edf
    sha256: 2453150077736b8f4817bb5c20e58d6160fc6cd9e8e47531982847a71c9be4e0
    scorings:
      - {file: sleep-cassette/SC4121EC-Hypnogram.edf, bytes: 4012, sha256: ad90e2e20a9ee3d61e8434f2c2efab49583b31c6ed8350157535a5cb085c88ad}
  - person: SC413
    condition: whole_night
    file: sleep-cassette/SC4131E0-PSG.edf
    sha256: 443586b0f2c620d073405b938314357eb33ef1a03eb0eca36b6d1861f31d8665
    scorings:
      - {file: sleep-cassette/SC4131EC-Hypnogram.edf, bytes: 4442, sha256: d724153bfa0c4267ced28cc975025e5674e13e2ce4e1f751cad6a30e549f9232}
  - person: SC414
    condition: whole_night
    file: sleep-cassette/SC4141E0-PSG.edf
    sha256: eb14f483f5675798fdda51954d6914c9442884cda02cebb6af44c96ac3cd12e5
    scorings:
      - {file: sleep-cassette/SC4141EU-Hypnogram.edf, bytes: 3774, sha256: 1e8dc03d9a2159752db262cc5ef1b3140f147445de969b9820292eb3861e2b32}
  - person: SC415
    condition: whole_night
    file: sleep-cassette/SC4151E0-PSG.edf
    sha256: e2d4dda6a1aa7b58394e102e44ba03924f14f4a19bdff1808d96e0d09fd0f74e
    scorings:
      - {file: sleep-cassette/SC4151EC-Hypnogram.edf, bytes: 3164, sha256: 72e8bf03e6400baac7af5980c340450ebe59a97fca1f5f7ddbe1c94464ddfbf9}
  - person: SC416
    condition: whole_night
    file: sleep-cassette/SC4161E0-PSG.edf
    sha256: 60a3e257b0dd97893415fa46c79c2ffad63d37445f3b6e0e0b0f67b5e71eeee6
    scorings:
      - {file: sleep-cassette/SC4161EC-Hypnogram.edf, bytes: 4656, sha256: 407ff5ffa150e618c90ab27dc64e459312b6a05352fd7c39b98cc2d34fc7846f}
