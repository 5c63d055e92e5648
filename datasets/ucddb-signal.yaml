title: University College Dublin sleep apnea, recordings
credit: >-
  McNicholas, Doherty, Ryan, Garvey, Boyle and Chua, St. Vincent's University Hospital and University College Dublin.
  PhysioNet: Goldberger et al., Circulation 101(23), 2000
licence: ODC-By 1.0
source: https://physionet.org/content/ucddb/1.0.0/
notes: >-
  Whole nights with EEG, EOG, EMG, ECG, airflow, breathing effort and oxygen, as EDF with the suffix .rec, and a
  technician's list of breathing events. The EOG and EMG are at 64 Hz. The unit may be stated as NV, whose scale is
  not published; such a channel is in no task.
tested_on: the real hypnograms, with signals and event lists built to the publisher's description
tier: nights
base_url: https://physionet.org/files/ucddb/1.0.0/
folder: ucddb/1.0.0
checksums: SHA256SUMS.txt
about_megabytes: 830
reading:
  stage_map: {'0': W, '1': REM, '2': N1, '3': N2, '4': N3, '5': N3, '6': '?', '7': '?', '8': '?'}
  event_names: {APNEA-O: obstructive_apnea, APNEA-C: central_apnea, APNEA-M: mixed_apnea, HYP-O: hypopnea, HYP-C: hypopnea, HYP-M: hypopnea}
index: index/ucddb-signal.txt
series:
  - file: '(?P<person>ucddb\d{3})\.rec'
    condition: whole_night
    scorings: ['(?P<person>ucddb\d{3})_stage\.txt']
    events: ['(?P<person>ucddb\d{3})_respevt\.txt']
# The checksums are in the publisher's list.
recordings:
  - person: ucddb002
    condition: whole_night
    file: ucddb002.rec
    scorings:
      - {file: ucddb002_stage.txt}
    events:
      - {file: ucddb002_respevt.txt}
  - person: ucddb003
    condition: whole_night
    file: ucddb003.rec
    scorings:
      - {file: ucddb003_stage.txt}
    events:
      - {file: ucddb003_respevt.txt}
  - person: ucddb005
    condition: whole_night
    file: ucddb005.rec
    scorings:
      - {file: ucddb005_stage.txt}
    events:
      - {file: ucddb005_respevt.txt}
  - person: ucddb006
    condition: whole_night
    file: ucddb006.rec
    scorings:
      - {file: ucddb006_stage.txt}
    events:
      - {file: ucddb006_respevt.txt}
  - person: ucddb007
    condition: whole_night
    file: ucddb007.rec
    scorings:
      - {file: ucddb007_stage.txt}
    events:
      - {file: ucddb007_respevt.txt}
  - person: ucddb008
    condition: whole_night
    file: ucddb008.rec
    scorings:
      - {file: ucddb008_stage.txt}
    events:
      - {file: ucddb008_respevt.txt}
  - person: ucddb009
    condition: whole_night
    file: ucddb009.rec
    scorings:
      - {file: ucddb009_stage.txt}
    events:
      - {file: ucddb009_respevt.txt}
  - person: ucddb010
    condition: whole_night
    file: ucddb010.rec
    scorings:
      - {file: ucddb010_stage.txt}
    events:
      - {file: ucddb010_respevt.txt}
  - person: ucddb011
    condition: whole_night
    file: ucddb011.rec
    scorings:
      - {file: ucddb011_stage.txt}
    events:
      - {file: ucddb011_respevt.txt}
  - person: ucddb012
    condition: whole_night
    file: ucddb012.rec
    scorings:
      - {file: ucddb012_stage.txt}
    events:
      - {file: ucddb012_respevt.txt}
  - person: ucddb013
    condition: whole_night
    file: ucddb013.rec
    scorings:
      - {file: ucddb013_stage.txt}
    events:
      - {file: ucddb013_respevt.txt}
  - person: ucddb014
    condition: whole_night
    file: ucddb014.rec
    scorings:
      - {file: ucddb014_stage.txt}
    events:
      - {file: ucddb014_respevt.txt}
  - person: ucddb015
    condition: whole_night
    file: ucddb015.rec
    scorings:
      - {file: ucddb015_stage.txt}
    events:
      - {file: ucddb015_respevt.txt}
  - person: ucddb017
    condition: whole_night
    file: ucddb017.rec
    scorings:
      - {file: ucddb017_stage.txt}
    events:
      - {file: ucddb017_respevt.txt}
  - person: ucddb018
    condition: whole_night
    file: ucddb018.rec
    scorings:
      - {file: ucddb018_stage.txt}
    events:
      - {file: ucddb018_respevt.txt}
  - person: ucddb019
    condition: whole_night
    file: ucddb019.rec
    scorings:
      - {file: ucddb019_stage.txt}
    events:
      - {file: ucddb019_respevt.txt}
  - person: ucddb020
    condition: whole_night
    file: ucddb020.rec
    scorings:
      - {file: ucddb020_stage.txt}
    events:
      - {file: ucddb020_respevt.txt}
  - person: ucddb021
    condition: whole_night
    file: ucddb021.rec
    scorings:
      - {file: ucddb021_stage.txt}
    events:
      - {file: ucddb021_respevt.txt}
  - person: ucddb022
    condition: whole_night
    file: ucddb022.rec
    scorings:
      - {file: ucddb022_stage.txt}
    events:
      - {file: ucddb022_respevt.txt}
  - person: ucddb023
    condition: whole_night
    file: ucddb023.rec
    scorings:
      - {file: ucddb023_stage.txt}
    events:
      - {file: ucddb023_respevt.txt}
  - person: ucddb024
    condition: whole_night
    file: ucddb024.rec
    scorings:
      - {file: ucddb024_stage.txt}
    events:
      - {file: ucddb024_respevt.txt}
