title: EEG During Mental Arithmetic Tasks
credit: >-
  Zyma, Tukaev, Seleznov, Kiyono, Popov, Chernykh and Shpenkov (2019). PhysioNet: Goldberger et al., Circulation 101(23),
  2000
licence: ODC-By 1.0
source: https://physionet.org/content/eegmat/1.0.0/
notes: >-
  19 scalp channels and an ECG at 500 Hz, filtered to 0.5-45 Hz. The last 2 s are padding. Subject01 and Subject02 are not
  in the starter tier, because each has an ECG that is noisy or all but absent.
tested_on: the real files of 14 people
tier: starter
base_url: https://physionet.org/files/eegmat/1.0.0/
folder: eegmat/1.0.0
about_megabytes: 186
index: index/eegmat.txt
header: '.{8}\d+ [MF] \S+ Subject\d+ .{40,140}NeuroCom_Professional.{80,140}EEG Fp1 {9}EEG Fp2 {9}EEG F3 '
series:
  - {file: '(?P<person>Subject\d\d)_1\.edf', condition: rest}
  - {file: '(?P<person>Subject\d\d)_2\.edf', condition: arithmetic}
# The checksums are the publisher's.
recordings:
  - {person: Subject00, condition: rest, starter: true, file: Subject00_1.edf, bytes: 3848636, sha256: 8b23c443f2f5f733f8ccc31a54377898009c28c7563d1107692a8735212d2f15}
  - {person: Subject00, condition: arithmetic, starter: true, file: Subject00_2.edf, bytes: 1314956, sha256: 635bbf035777008ff6c23d9c7bfc497d584fc71c56217022946d1fd056527e43}
  - {person: Subject01, condition: rest, file: Subject01_1.edf, bytes: 3848636, sha256: 9ece09029ed7d6911d96a776eb86905dd00a53c065c8eb9e0fd3c7aefd0f7ac4}
  - {person: Subject01, condition: arithmetic, file: Subject01_2.edf, bytes: 1314956, sha256: cbc4a053c2c8ce0e77ff62b4608a2cc2fe584886a6cd2fa0b343cfce3212376f}
  - {person: Subject02, condition: rest, file: Subject02_1.edf, bytes: 3848636, sha256: 02da547be13c67b310a020d48be83be6a1faad72b26519e8084038aea1aa30f8}
  - {person: Subject02, condition: arithmetic, file: Subject02_2.edf, bytes: 1314956, sha256: 2ff3c97cbc6be7c4b3e43df85f42621d2837bd860463747557a6c3a558d802ee}
  - {person: Subject03, condition: rest, starter: true, file: Subject03_1.edf, bytes: 3848636, sha256: 8f22c7eb40e2d2b2f61dadd874172f395fed9ca83c843e9d92b492ec2b3d4f41}
  - {person: Subject03, condition: arithmetic, starter: true, file: Subject03_2.edf, bytes: 1314956, sha256: d4792fe50ad51d7ad607caeaf3c24f2d19087cb96311c4c2cbdfdd6418f56cf0}
  - {person: Subject04, condition: rest, starter: true, file: Subject04_1.edf, bytes: 3595268, sha256: 0c96ec8a36767673772d35c1c8e8328c6a51f18e83b806f5776d02f388c65a73}
  - {person: Subject04, condition: arithmetic, starter: true, file: Subject04_2.edf, bytes: 1314956, sha256: 4455d8e910ac8f5a18a5c050e2b544d147b092458cd135c04e3030f2ee63f90f}
  - {person: Subject05, condition: rest, starter: true, file: Subject05_1.edf, bytes: 3848636, sha256: 844f7c4c0868f64003f50d02ecd9db3a7e60cd51df66f9ad2a460e279001eaf8}
  - {person: Subject05, condition: arithmetic, starter: true, file: Subject05_2.edf, bytes: 1314956, sha256: 651a9f1cbe3e85605ef6a8e3c13c8d8d130e1c41bb8ac23ac3c2fa9ab63665f7}
  - {person: Subject06, condition: rest, file: Subject06_1.edf, bytes: 3848636, sha256: cd5697ace53d4a824b7a89846a0a2e2ca40ec7ee661488551d44d6f2a301b5c1}
  - {person: Subject06, condition: arithmetic, file: Subject06_2.edf, bytes: 1314956, sha256: 206452b3d030ba9f04b43f2747bcd24ecd0466e7abe27676ad054428286cf24d}
  - {person: Subject07, condition: rest, starter: true, file: Subject07_1.edf, bytes: 3848636, sha256: 3991d7b4667065de53f80e5b40b69cee5c819f62c7352dca3b06ca5333fd1308}
  - {person: Subject07, condition: arithmetic, starter: true, file: Subject07_2.edf, bytes: 1314956, sha256: f8381e8f22a118f772e316bfb4c87f2a41581d9590a7c58f3b8c95c62a1789f1}
  - {person: Subject08, condition: rest, file: Subject08_1.edf, bytes: 3848636, sha256: 02acf02d25d333fd9bc38b9b513b9f72072d5bd36b6ffa5a9a5be6f54fd9b853}
  - {person: Subject08, condition: arithmetic, file: Subject08_2.edf, bytes: 1314956, sha256: 461c2f9c95b5d1128e32bd1272e44b3d5366493f57d88092278b440a7b30d0df}
  - {person: Subject09, condition: rest, file: Subject09_1.edf, bytes: 3848636, sha256: 68f2c002f30831ead8fc9418a24fe044419f430686beec62ddb46ab2c731036a}
  - {person: Subject09, condition: arithmetic, file: Subject09_2.edf, bytes: 1314956, sha256: 05d4449075a6e62d61737a939cf142b27f84b60a9bdad788fd87a9fc9737b3b9}
  - {person: Subject11, condition: rest, file: Subject11_1.edf, bytes: 3848636, sha256: 8c85e9c32acbb18145bbc29126c19239beeba53c136d3014de285d5d359df9ac}
  - {person: Subject11, condition: arithmetic, file: Subject11_2.edf, bytes: 1314956, sha256: df36afd690987a373f0de02b91059760e155a7bf49732d05b7cce42bbe4de354}
  - {person: Subject14, condition: rest, file: Subject14_1.edf, bytes: 3848636, sha256: e9b5d97eb5dd4778dfb6e279f3e03b27cf4ad5881641f2eaabedeaf2b0475ee5}
  - {person: Subject14, condition: arithmetic, file: Subject14_2.edf, bytes: 1314956, sha256: 4c0c71fc2f7962efea32593eeadeb96c38c44db6a203e9a6353662cd8b941544}
  - {person: Subject19, condition: rest, file: Subject19_1.edf, bytes: 3848636, sha256: 7cd2b2609e184c777b613b8522ae44f84396d9eedcf857821ba535c701f88a83}
  - {person: Subject19, condition: arithmetic, file: Subject19_2.edf, bytes: 1314956, sha256: e9c53b3bb46cbbfef45cfed8d56d67a2d145f16babaa65e6eb0f1284958fc9c2}
  - {person: Subject21, condition: rest, file: Subject21_1.edf, bytes: 3848636, sha256: 77e3e122db2e1d8a302c125c23c63e0fe19f7c9850118f6215213a8e3331b4ad}
  - {person: Subject21, condition: arithmetic, file: Subject21_2.edf, bytes: 1314956, sha256: 036cf82700fc3a635b390d4e72cb5ab3a93321bf8024d33bae963f4d6ac826dd}
