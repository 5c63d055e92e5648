title: SAM 40, stress
credit: Ghosh et al., Gauhati University (2022)
licence: CC BY 4.0
source: https://doi.org/10.6084/m9.figshare.14562090.v1
notes: >-
  The authors' cleaned EEG: 32 channels at 128 Hz for 25 s. Its spectrum is almost flat, so alpha is weak. The files state
  no rate, unit or names; the names follow the set's Coordinates.locs, as others report it.
tested_on: the real files
tier: open
by_hand: Unpack the archive at https://doi.org/10.6084/m9.figshare.14562090.v1 and pass its folder to `bbtui data add`.
reading:
  sfreq: 128
  unit: [uV]
  variable: Clean_data
  names: [Cz, Fz, Fp1, F7, F3, FC1, C3, FC5, FT9, T7, CP5, CP1, P3, P7, PO9, O1, Pz, Oz, O2, PO10, P8, P4, CP2, CP6, T8, FT10, FC6, C4, FC2, F4, F8, Fp2]
folder: sam40
header: 'MATLAB 5\.0 MAT-file'  # it must also hold Clean_data, with 32 channels
series:
  - {file: 'Relax_(?P<person>sub_\d\d?)_trial[123]\.mat', condition: rest}
  - {file: 'Arithmetic_(?P<person>sub_\d\d?)_trial[123]\.mat', condition: arithmetic}
  - {file: 'Stroop_(?P<person>sub_\d\d?)_trial[123]\.mat', condition: stroop}
# The publisher lists no checksums. These are of the copies that were tested.
recordings:
  - {person: sub_1, condition: arithmetic, file: filtered_data/Arithmetic_sub_1_trial1.mat, bytes: 795951, sha256: b4a8c7dd89eea04a9b94699e90b3dff3fc7d363c75f7409fce4211faae0a0894}
  - {person: sub_2, condition: arithmetic, file: filtered_data/Arithmetic_sub_2_trial1.mat, bytes: 795772, sha256: c4f422521cccc6be89ee1637a6b80c950d5d2d1a8fa2096f0595f36d315ba4af}
  - {person: sub_3, condition: arithmetic, file: filtered_data/Arithmetic_sub_3_trial1.mat, bytes: 795127, sha256: d981587e4804ab3f9f81c08e0e0ad3a9c6c9a110a9651a7cd368c1830c08e450}
  - {person: sub_4, condition: arithmetic, file: filtered_data/Arithmetic_sub_4_trial1.mat, bytes: 795870, sha256: 68d5a742ecceec8946a7ed79d1bcb3cc62372d79c64817032cb77cc29aff3472}
  - {person: sub_5, condition: arithmetic, file: filtered_data/Arithmetic_sub_5_trial1.mat, bytes: 794569, sha256: f6010bebaaafb8671d2ab4153e91588fe7c98e213ba2c714bb7520e305397475}
  - {person: sub_6, condition: arithmetic, file: filtered_data/Arithmetic_sub_6_trial1.mat, bytes: 794320, sha256: 800ddd6ec5515a535477c8446118024d529172acbc8849a9beafbfc599e236d8}
  - {person: sub_1, condition: rest, file: filtered_data/Relax_sub_1_trial1.mat, bytes: 794771, sha256: 669ac57a6bb9a817a8871b41d12b8e476f70fb4e7ba74d26a6d0ade01bea6c73}
  - {person: sub_2, condition: rest, file: filtered_data/Relax_sub_2_trial1.mat, bytes: 795693, sha256: 81462553091824679c508cb0daffd6372a296a9eea1ad5ca1e233ab57d900f04}
  - {person: sub_3, condition: rest, file: filtered_data/Relax_sub_3_trial1.mat, bytes: 794944, sha256: 605ab0ac28ee29c6e30789fbffe33b9a4969897627e0ed1ca4e820c49d79d627}
  - {person: sub_4, condition: rest, file: filtered_data/Relax_sub_4_trial1.mat, bytes: 795191, sha256: 84341ff1838076781aabe4843b6390a7d249b70c55632e16f5a77333d30bf77a}
  - {person: sub_5, condition: rest, file: filtered_data/Relax_sub_5_trial1.mat, bytes: 793225, sha256: d4b3e43a945953e3e9bb4e6eef722febe241f59c5bc70a962530712669e97070}
  - {person: sub_6, condition: rest, file: filtered_data/Relax_sub_6_trial1.mat, bytes: 795345, sha256: 620c22c8b6b430f2254b2a3857811d90ab0e1f646f27d2264664ce7d84ae6a1f}
  - {person: sub_1, condition: stroop, file: filtered_data/Stroop_sub_1_trial1.mat, bytes: 795681, sha256: 598ce9880cb6a2b878d22414ee2edc147bc739b611f1471aefcfb6b28276f53d}
  - {person: sub_2, condition: stroop, file: filtered_data/Stroop_sub_2_trial1.mat, bytes: 796020, sha256: e0914c754cbd90aec77921e72b0ba3c3e8138ea19e3f2541aa30d3868aa62d24}
  - {person: sub_3, condition: stroop, file: filtered_data/Stroop_sub_3_trial1.mat, bytes: 794889, sha256: 69f0d558e87b39625de47f8e73e2d723ef6c0b0209c172d1b7939fa7d3cf7d46}
  - {person: sub_4, condition: stroop, file: filtered_data/Stroop_sub_4_trial1.mat, bytes: 795386, sha256: 2f9afe84dbe3046b1f68551b186ecc6b15dc6b3f9000ca7c74056a2c02a00252}
  - {person: sub_5, condition: stroop, file: filtered_data/Stroop_sub_5_trial1.mat, bytes: 795026, sha256: ea02bcb3057a81d8b39ae7d9133d66d936e2f6979b78b33643e6dfa8e845b84a}
  - {person: sub_6, condition: stroop, file: filtered_data/Stroop_sub_6_trial1.mat, bytes: 795368, sha256: b7b93d863d0402243937c9d0c8bfce70006b054d0311e3c83a415df6286072ef}
