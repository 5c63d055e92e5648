title: Haaglanden Medisch Centrum sleep staging
credit: >-
  Alvarez-Estevez and Rijsman (2022), scored by the centre's technicians. PhysioNet: Goldberger et al., Circulation
  101(23), 2000
licence: CC BY 4.0
source: https://physionet.org/content/hmc-sleep-staging/1.1/
notes: >-
  Clinical nights: four EEG derivations, two EOG, chin EMG and ECG at 256 Hz. The annotations name the AASM
  stages.
tested_on: files built to the publisher's description
tier: nights
base_url: https://physionet.org/files/hmc-sleep-staging/1.1/
folder: hmc-sleep-staging/1.1
checksums: SHA256SUMS.txt
about_megabytes: 16400
index: index/hmc.txt
series:
  - file: '(?P<person>SN\d{3})\.edf'
    condition: whole_night
    scorings: ['(?P<person>SN\d{3})_sleepscoring\.edf']
# The checksums are in the publisher's list.
recordings:
  - person: SN001
    condition: whole_night
    file: recordings/SN001.edf
    scorings:
      - {file: recordings/SN001_sleepscoring.edf}
  - person: SN002
    condition: whole_night
    file: recordings/SN002.edf
    scorings:
      - {file: recordings/SN002_sleepscoring.edf}
  - person: SN003
    condition: whole_night
    file: recordings/SN003.edf
    scorings:
      - {file: recordings/SN003_sleepscoring.edf}
  - person: SN004
    condition: whole_night
    file: recordings/SN004.edf
    scorings:
      - {file: recordings/SN004_sleepscoring.edf}
  - person: SN005
    condition: whole_night
    file: recordings/SN005.edf
    scorings:
      - {file: recordings/SN005_sleepscoring.edf}
  - person: SN006
    condition: whole_night
    file: recordings/SN006.edf
    scorings:
      - {file: recordings/SN006_sleepscoring.edf}
  - person: SN007
    condition: whole_night
    file: recordings/SN007.edf
    scorings:
      - {file: recordings/SN007_sleepscoring.edf}
  - person: SN008
    condition: whole_night
    file: recordings/SN008.edf
    scorings:
      - {file: recordings/SN008_sleepscoring.edf}
  - person: SN009
    condition: whole_night
    file: recordings/SN009.edf
    scorings:
      - {file: recordings/SN009_sleepscoring.edf}
  - person: SN010
    condition: whole_night
    file: recordings/SN010.edf
    scorings:
      - {file: recordings/SN010_sleepscoring.edf}
  - person: SN011
    condition: whole_night
    file: recordings/SN011.edf
    scorings:
      - {file: recordings/SN011_sleepscoring.edf}
  - person: SN012
    condition: whole_night
    file: recordings/SN012.edf
    scorings:
      - {file: recordings/SN012_sleepscoring.edf}
