title: MIT-BIH Polysomnographic, stages and beats as text
credit: >-
  Ichimaru and Moody (1999). PhysioNet: Goldberger et al., Circulation 101(23), 2000
licence: ODC-By 1.0
source: https://physionet.org/content/slpdb/1.0.0/
notes: >-
  R&K stages, with no signal. Events have the publisher's codes: beats such as ecg:N, and for each epoch what happened in
  it, such as st:OA and st:X for obstructive apnea without and with an arousal. Movement time is unscored.
tested_on: the real files
tier: open
by_hand: The publisher does not offer these exports. Pass a copy to `bbtui data add`, or fetch it with --mirror.
folder: slpdb-text
# These checksums are of the copies that were tested.
recordings:
  - person: slp01a
    condition: night
    kind: hypnogram
    layout: slpdb-text
    file: slp01a.an
    bytes: 11518
    sha256: 5098dc21b7792c50d8393832f67a2edc71ffe343846597387c6ae0024f044d76
    events:
      - {file: slp01a.rr, bytes: 281018, sha256: 55db350ae63db815fd5608e20448aae0d8592462ec55bde4d0c6b6e0a323e8f0}
  - person: slp03
    condition: night
    kind: hypnogram
    layout: slpdb-text
    file: slp03.an
    bytes: 33126
    sha256: c40e9299a40a87eb2c4530326c5b7303e3b06059f678e5da515582ace5cb518c
    events:
      - {file: slp03.rr, bytes: 897016, sha256: cbf69e8b2284076b80c8eb2b24b89f26319a6e6a514767d65f939378f5fd157f}
  - person: slp04
    condition: night
    kind: hypnogram
    layout: slpdb-text
    file: slp04.an
    bytes: 33216
    sha256: 9ea78f1c18f3d3ac32b0a19808071ec216d755755b5abcc797b9e647af4128eb
    events:
      - {file: slp04.rr, bytes: 973046, sha256: bf76f519dcabba18389ff8f17cad08ab923bfbd2ac45e67082f1531bcaee473c}
  - person: slp14
    condition: night
    kind: hypnogram
    layout: slpdb-text
    file: slp14.an
    bytes: 32633
    sha256: 161bb461647f598ed61a245cac0a849dea130a41216f157fa12ed0a1474beeaf
    events:
      - {file: slp14.rr, bytes: 825122, sha256: 161ee2d13efcd53ceca4a550d0fad4babaa54ba6eaaf57a9da26085d346042c3}
  - person: slp16
    condition: night
    kind: hypnogram
    layout: slpdb-text
    file: slp16.an
    bytes: 32044
    sha256: 807e7cbfe88d7b7f7425407bcb5577c446282f49aa0730c9fd166d1b8c2c5c3b
    events:
      - {file: slp16.rr, bytes: 993746, sha256: dd797472c4497d829d04e8742daa2d4911edffebd07cd8e5007dfb9dc320f89f}
  - person: slp32
    condition: night
    kind: hypnogram
    layout: slpdb-text
    file: slp32.an
    bytes: 29138
    sha256: 70213bf5b1310588aba1f8d4b42fba8d8a669395317589bb4ab58fe3f4626975
    events:
      - {file: slp32.rr, bytes: 781850, sha256: c129e125b9a3ebc5a0f741876d79ed2b0376aec5216d65304eeb9655b5a3f70a}
  - person: slp37
    condition: night
    kind: hypnogram
    layout: slpdb-text
    file: slp37.an
    bytes: 33076
    sha256: bfea77e8f54c3cdd5c7e92cda5bf76bc57d9e88be5693b38d22c1a02e76c31f2
    events:
      - {file: slp37.rr, bytes: 1101998, sha256: 9824523091170ccef0cde6c8d97f85148a8745272619da2b5bce236f65d32c4e}
  - person: slp41
    condition: night
    kind: hypnogram
    layout: slpdb-text
    file: slp41.an
    bytes: 35148
    sha256: 409ea5063bf52730aed1290bb72f59f2688b74dfb853bd265030b66e70c9dcdb
    events:
      - {file: slp41.rr, bytes: 931826, sha256: 32dfa02c530ab7a7d0b1d7a29bb95a264b65af7d47904f6afb80d2fce1058719}
  - person: slp45
    condition: night
    kind: hypnogram
    layout: slpdb-text
    file: slp45.an
    bytes: 34248
    sha256: f9f7d4c99b55dbaee15f34339f3ce146fe8ec02aaf67c20c5454d2f3dd2208e4
    events:
      - {file: slp45.rr, bytes: 996698, sha256: 3112d4ee7362eaf51c858e8399cb8b44cb964293c0e2392dd45d5df9f8863cef}
  - person: slp48
    condition: night
    kind: hypnogram
    layout: slpdb-text
    file: slp48.an
    bytes: 34996
    sha256: 6a8a5e2f2cbe62ea8aeacc72d968be52cfa093c4579838c2a29e23be9c6560a2
    events:
      - {file: slp48.rr, bytes: 889598, sha256: 4f1c4cc548ed65b893ad2027bf6a4cc9dae3413b5778265f45b9b3e8d6a5653f}
