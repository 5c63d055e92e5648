title: Apnea-ECG, beats and minute labels
credit: >-
  Penzel, Moody, Mark, Goldberger and Peter (2000), whose experts labelled each minute. PhysioNet: Goldberger et al.,
  Circulation 101(23), 2000
licence: ODC-By 1.0
source: https://physionet.org/content/apnea-ecg/1.0.0/
notes: >-
  Whole nights of machine-detected beats, which nobody audited, and a label of apnea or normal breathing for each minute.
  No signal. These are the 35 nights of the learning set; c05 and c06 may be one recording.
tested_on: the real files of 29 nights
tier: open
base_url: https://physionet.org/files/apnea-ecg/1.0.0/
folder: apnea-ecg/1.0.0
reading:
  event_names: {'qrs:N': beat, 'apn:A': apnea_minute, 'apn:N': normal_minute}
about_megabytes: 2.4
index: index/apnea-ecg.txt
series:
  - file: '(?P<person>[abc]\d\d)\.qrs'
    condition: night_beats
    kind: events
    companions: ['(?P<person>[abc]\d\d)\.hea']
    events: ['(?P<person>[abc]\d\d)\.apn']
# The checksums are the publisher's.
recordings:
  - person: a01
    condition: night_beats
    kind: events
    file: a01.qrs
    bytes: 59878
    sha256: 52e73fe9f8c6075a71c79c4bb9df385f5a4d8fb4afeb3ee180072cc9718ca7db
    companions:
      - {file: a01.hea, bytes: 55, sha256: 3df82d6715ec61e9a3d1a8a514e11012a5c42ab4de6a441e37745c5d1067cee7}
    events:
      - {file: a01.apn, bytes: 3908, sha256: b7404271c576572ce8c99af1fe455cae2954dce1c18caf21a61a25bf1c00f803}
  - person: a02
    condition: night_beats
    kind: events
    file: a02.qrs
    bytes: 70498
    sha256: 9ac3abf47c5a8f544fb3d596d6cea009093d03e5be7422e87ff1e932d887cc8f
    companions:
      - {file: a02.hea, bytes: 55, sha256: e9e5e172566acc5eea921b45964357129671eda30b566b549b5f59bdb15f71ad}
    events:
      - {file: a02.apn, bytes: 4220, sha256: 4f2541a460552115815bc6281c9a4158e15ababdbf3dd8f98bc7252a4ab9bc10}
  - person: a03
    condition: night_beats
    kind: events
    file: a03.qrs
    bytes: 68520
    sha256: 7be1c2a31027fe40158f9498c16acf95a38b2f7e5ff5f4a1573401929c002307
    companions:
      - {file: a03.hea, bytes: 57, sha256: e7abcdbe645fb0fa1bf68bf7a9ce6066921a5803994ab8592a2bd0d6b08fd929}
    events:
      - {file: a03.apn, bytes: 4148, sha256: 74a415ec32df680de4f23a741c70d56dffad72e39784ca88cfd1a834a556bc0b}
  - person: b01
    condition: night_beats
    kind: events
    file: b01.qrs
    bytes: 70202
    sha256: 88428ea4d7bc7abeaebcc92632232103437ffe28e1abfead630f8fbc519369ce
    companions:
      - {file: b01.hea, bytes: 57, sha256: 3a14c83f3a69326ac8ed4d1788bfe25ec7ab2e9f93392ebad05e3f4fc387da87}
    events:
      - {file: b01.apn, bytes: 3892, sha256: f217a9702e885eff675cb9092530de06826c136463f80bf51c5099e47e5cd7d6}
  - person: c01
    condition: night_beats
    kind: events
    file: c01.qrs
    bytes: 55756
    sha256: b2f6684ff65b9878dc8e46a3a7651f07b66050bffe693e720bb84adce96d5b15
    companions:
      - {file: c01.hea, bytes: 56, sha256: 995f3c16c102c6421d65c4ffdd23539f2e471cc1be671e459f2d28ab56374f91}
    events:
      - {file: c01.apn, bytes: 3868, sha256: 92fc5b054de48704d7608543aab7cc9220cb716027c82ce63488ac5cc3409bb5}
  - person: c02
    condition: night_beats
    kind: events
    file: c02.qrs
    bytes: 64462
    sha256: 9ac633165082494e685c87332290d2b7a0a099301d9e8217fc0a9accdd59bd96
    companions:
      - {file: c02.hea, bytes: 54, sha256: 59fd5496a19dc0a4d832f67a696c310b63106a8c7357c2bf32a33d23af4cec7a}
    events:
      - {file: c02.apn, bytes: 4012, sha256: 53e0b39c105932192d7729e486b481f8e8d64729c3de4d84cc5a6e80fbc2e6d4}
  - person: a05
    condition: night_beats
    kind: events
    file: a05.qrs
    bytes: 57558
    sha256: d7395ad0632a996506e95f072e850345cf4ad8a4c688757f78275540fd9ae85d
    companions:
      - {file: a05.hea, bytes: 57, sha256: fbbd2a0639282da077658ef6d97b73a62a1c278742e7a949d28e085037800717}
    events:
      - {file: a05.apn, bytes: 3628, sha256: cc58ec7d822b351405c0f82a9d7248c656d2ed8cd3d5831fa97710114c5a3d78}
  - person: a06
    condition: night_beats
    kind: events
    file: a06.qrs
    bytes: 54578
    sha256: 11b47573e01a0911db5f479823aeec1c0b56d13402965ad4d35557610bec091e
    companions:
      - {file: a06.hea, bytes: 57, sha256: e98765eafc496fbc487f7f63a8a214251c0d9222320c260b2a089c95c55b4e87}
    events:
      - {file: a06.apn, bytes: 4076, sha256: 7293c0ab71865cd5f7fb035746fcb2b5629d0eca8e17656ceae296fd7b2777ff}
  - person: a07
    condition: night_beats
    kind: events
    file: a07.qrs
    bytes: 74958
    sha256: 64cdf8b4a36b584dfe25d7cf335e92c3351447dc49be13c3aac6c7a03e7b4d99
    companions:
      - {file: a07.hea, bytes: 56, sha256: 761be244c45c5aaa3d32172705aba2d41fcbec6ec95ce9a1a74ca05c2a13a0f2}
    events:
      - {file: a07.apn, bytes: 4084, sha256: b072e25d8f6aec6ffd41cdd30d91a56766b8999e9e90e94bd1c709992feebac4}
  - person: a08
    condition: night_beats
    kind: events
    file: a08.qrs
    bytes: 82292
    sha256: 321d6118d8d7e084eecb8f9a60e9dc72d3c3b870c06c7ce03e0057b33c1da2f1
    companions:
      - {file: a08.hea, bytes: 57, sha256: 2aa2f111176253a170526bf2c5eb29bf3c93a2118a917203b7316c8bbaa9a523}
    events:
      - {file: a08.apn, bytes: 4004, sha256: d820abefb6e247e4d907ebb729cd42d57e10675fa4f14909a774e7fc9c9913c7}
  - person: a09
    condition: night_beats
    kind: events
    file: a09.qrs
    bytes: 63108
    sha256: 7ad51e9dd086177ff79d10c8b96e3c0a50a9f983812923dcb2ad71e805c86e26
    companions:
      - {file: a09.hea, bytes: 55, sha256: 726464fa873b2cb545be2e3b1fba8d95e6ce6cf21cc7c862994c30a88cf18505}
    events:
      - {file: a09.apn, bytes: 3956, sha256: 45d7882378680ef868145525e1764127fc75a47aa4fe6aa8ed12ef5922407e48}
  - person: a10
    condition: night_beats
    kind: events
    file: a10.qrs
    bytes: 64612
    sha256: 30be6d10e6da7f0fe1f96d7f1f47b2247265259bf5e76c3c574e7d21b8c3bc1c
    companions:
      - {file: a10.hea, bytes: 56, sha256: 5849ee07602b9c08c6eff47d7ce70d56d88bde88f0814c8d745aba9094b377ee}
    events:
      - {file: a10.apn, bytes: 4132, sha256: b1bb21936513472d0f3b7686373a99dd812c8db06d38a61d9c35164923c353d6}
  - person: a11
    condition: night_beats
    kind: events
    file: a11.qrs
    bytes: 66392
    sha256: 702072321029168e7e8d3856615aa68a42b018ab6878d7488202f2783c20b0f2
    companions:
      - {file: a11.hea, bytes: 56, sha256: 82e260412a6ed057b45d55e9094effdbfbcf23b8be94ecb0f253b73c1f11b5b4}
    events:
      - {file: a11.apn, bytes: 3724, sha256: 7bbd22e8b4c969ce3e402f1a967d16587556653e61ee0e4a6ca1ce7efcea9e90}
  - person: a12
    condition: night_beats
    kind: events
    file: a12.qrs
    bytes: 67882
    sha256: e23ea2a04aa12bb9f355b9ca353ffc1b576f7e5414ad6474e20d0bf9be1e0fe8
    companions:
      - {file: a12.hea, bytes: 56, sha256: 4a8ba096cb6c640ce1e2cea2ca8e17387ed80c5ac6c53b7656ad335990fdd85c}
    events:
      - {file: a12.apn, bytes: 4612, sha256: 0ff6ea5b50b9fbd8ac9c27fbbeec66997eed8503d06a828bc36c45c9abaa1a40}
  - person: a13
    condition: night_beats
    kind: events
    file: a13.qrs
    bytes: 79586
    sha256: e937150d76c3829b4bb7fc74f711c004e814ae36afef314ff832dbfdc39ae4e4
    companions:
      - {file: a13.hea, bytes: 56, sha256: b8919e36935a11d0eaec8348494adc84ed496b34bd5bfed3db5ecc86682fd566}
    events:
      - {file: a13.apn, bytes: 3956, sha256: 1e49f08df1dd745984508267ec6edb46c2dae2cd27f8d99d0c3914b2f8501eef}
  - person: a14
    condition: night_beats
    kind: events
    file: a14.qrs
    bytes: 58038
    sha256: 35708d9026c8d46a6c65bed316388f489954845e6cbe56e3197acb30a4d3de23
    companions:
      - {file: a14.hea, bytes: 56, sha256: e1acb7294a51d3bb386de099d91bc4d5c80b42d90c9e307856e0727f175d2555}
    events:
      - {file: a14.apn, bytes: 4068, sha256: 341ec102b563829650916f11e84a8150f113f1fabccc0de1459887283cc1b93a}
  - person: a15
    condition: night_beats
    kind: events
    file: a15.qrs
    bytes: 67976
    sha256: de5da07952b045772dedc859ef3a650bc03b1f84ae4240267b44c3878bb81567
    companions:
      - {file: a15.hea, bytes: 57, sha256: eed4e0f2f2bcd0d0cef3e1977d1fb265f47478b8611590242bb52eccecb399c0}
    events:
      - {file: a15.apn, bytes: 4076, sha256: a232b61fd8bbc3f774a39644bb2ed108cf46b861443538b0f29f9595e3089d29}
  - person: a16
    condition: night_beats
    kind: events
    file: a16.qrs
    bytes: 69920
    sha256: 68b7c7851d51be72a88805fd29323de2cb1b4cdb84f0c15ee5bd7f08eef6bf66
    companions:
      - {file: a16.hea, bytes: 56, sha256: bac49254500c4efb9623627063ffe0cb5b8c859ccb09fa545c1898b116f9fdad}
    events:
      - {file: a16.apn, bytes: 3852, sha256: 87bb4980908458388abc7faa450960dc4452794e6531f1fe93665a1ceddbd61d}
  - person: a17
    condition: night_beats
    kind: events
    file: a17.qrs
    bytes: 73006
    sha256: 7ea8694223eb581f9390e5a3903dc98ca7f4e247d5a6561a200b9ae50e131718
    companions:
      - {file: a17.hea, bytes: 56, sha256: e4b7f7cdab5c39cdd3fe38d9df7658897ac34edc27c5ff57997da68a84d60698}
    events:
      - {file: a17.apn, bytes: 3876, sha256: 31bc45c847336561190d6cc6cc5d601ead931b9c4c3f90a088af3dd54b240286}
  - person: a18
    condition: night_beats
    kind: events
    file: a18.qrs
    bytes: 60510
    sha256: b7b21c4a0b8b3ab21116e0f348f88963985284b51664f6dca9cbc162470dd2e9
    companions:
      - {file: a18.hea, bytes: 55, sha256: 1b7e8ab0b71200f346cd8ca63ae599ae3da07e3bb584519b11e7e6bbc69374c0}
    events:
      - {file: a18.apn, bytes: 3908, sha256: 1365b34bdf4a8dd1dd6077a3b757a088c24f3dad36e93ab2c7cf71d6d67febd1}
  - person: b02
    condition: night_beats
    kind: events
    file: b02.qrs
    bytes: 70800
    sha256: b3930ee15f2957dd9e37f4a4cbe11ba4326816b00ebb67e43d8094ffc07b4532
    companions:
      - {file: b02.hea, bytes: 56, sha256: 3e2f72bae453d31c400d56d9898c040d3cfac2005b578d70f70c5c7ca18d9fe3}
    events:
      - {file: b02.apn, bytes: 4132, sha256: 055087f6c8a17b9d0c100c111554f9e73edba79b8c4c9fd0539d90f48d51a881}
  - person: b03
    condition: night_beats
    kind: events
    file: b03.qrs
    bytes: 58180
    sha256: f92f66b14523de39cb4075bf432329da25a3f2d874db2cd204d2470a3dd7e23a
    companions:
      - {file: b03.hea, bytes: 54, sha256: d02a4cc06bdd6fb9184c4d73b294d6ac967af3e3c2f4dc1f4eb6787c01cd4d0b}
    events:
      - {file: b03.apn, bytes: 3524, sha256: 4b536017d072a922d3bedd0e8622e7cbd1bdfd3040f46dc85fd3f1aff9b9a1e2}
  - person: b04
    condition: night_beats
    kind: events
    file: b04.qrs
    bytes: 50166
    sha256: 6c923254b31fd6a03ef7ed06c696b1575df12748f68274caf1ad13efaf46551c
    companions:
      - {file: b04.hea, bytes: 55, sha256: 0164b632326de05b6194fad94beb6bbda4a769262f7ffc177ef483014c770d8d}
    events:
      - {file: b04.apn, bytes: 3428, sha256: d213441cbeef8f0685f6f7acc544b716c7149ae7214cdd76edf47977fb024529}
  - person: c04
    condition: night_beats
    kind: events
    file: c04.qrs
    bytes: 57056
    sha256: 0fdf5f6edcc3f24004e8021341ff2e729fc1abcb694b96ca5080274a641dd648
    companions:
      - {file: c04.hea, bytes: 54, sha256: 9934b29ed84da559704b5939a925c613ff77187cd58aef94c02470f3385141ed}
    events:
      - {file: c04.apn, bytes: 3852, sha256: 323b3981841f62f12e7dcb541c78eacb7c099bffa39d25880176ff0274981d7a}
  - person: c05
    condition: night_beats
    kind: events
    file: c05.qrs
    bytes: 56132
    sha256: 9fd3b7e11331f1f0de5b3a719251e88794070f947b98bb49e8fa769f1d0a4ba1
    companions:
      - {file: c05.hea, bytes: 57, sha256: 4e798d73ff0c3419325357643004292ed1d78c945c7f382242edd078005d54ce}
    events:
      - {file: c05.apn, bytes: 3724, sha256: 11833a0f60cdf385363135c0092478175ffb60e70468df5bc5ae66ab774875ee}
  - person: c06
    condition: night_beats
    kind: events
    file: c06.qrs
    bytes: 56350
    sha256: c663ce922009027303ca94adb30f3166720eb95f7ea0ecea1bdc8021bbd474d6
    companions:
      - {file: c06.hea, bytes: 55, sha256: f105f93707672e32e45fd38047667dcb300474fd46c0318ac218c6be6fcf1c08}
    events:
      - {file: c06.apn, bytes: 3740, sha256: d90492bee77e4078bf76f8dbe1045396df2d98f758f6b846ae2c125df3d80e14}
  - person: c07
    condition: night_beats
    kind: events
    file: c07.qrs
    bytes: 63946
    sha256: dc08fd623ea6347b94a72158179162460760ef8935ebdf026b91d70b9d6f9c96
    companions:
      - {file: c07.hea, bytes: 56, sha256: 35130c1f7a4cb745072f3fb54410c321038fb74aca777622843a6a5b9ccaca02}
    events:
      - {file: c07.apn, bytes: 3428, sha256: 8dca58700463882c8d5da8e472b2f0e15880866b8f5aea1042099e80c2ba19b8}
  - person: c08
    condition: night_beats
    kind: events
    file: c08.qrs
    bytes: 61978
    sha256: e36055e1caa7f69d109857f57748f9e4d49853c0dff058dcaf76d14beaa6fc8a
    companions:
      - {file: c08.hea, bytes: 58, sha256: b1e1693e85b650c2c0cdc33d3dec6c82b7fa1c6e12da62d8d8a578e20e55db08}
    events:
      - {file: c08.apn, bytes: 4100, sha256: 2f1305cee721abb11c6018d8aa1f4498d84975b4c11996f3c1bf267ef70622fe}
  - person: c09
    condition: night_beats
    kind: events
    file: c09.qrs
    bytes: 62470
    sha256: ee1b4016a5ff1db0e987effab81ecad0cc56b6af69cd7c3a02bda4821e0ffa4b
    companions:
      - {file: c09.hea, bytes: 56, sha256: bb82cf12e7a4ab3d1c786e781bd4817ab8fd8cee59973f05a8a743f3684eb4ea}
    events:
      - {file: c09.apn, bytes: 3740, sha256: e5e9a15d39cc4bff825ef1f1589d7e002a34b00bf6a32f178257b9989a3b89f3}
