title: Obstructive apnea, central apnea or hypopnea
family: breathing and oxygen
difficulty: medium
needs: {channels: {resp: 2}, rates: {resp: 5}, events: {hypopnea: 1}, seconds: 600, longest: null}
instruction: >
  events.csv gives the onsets of some of a night's breathing events, in seconds from the start of the recording, which holds
  the airflow and an effort belt. Tell what kind each event is. On each of the two channels, unfiltered, divide the standard
  deviation from 2 to 10 s after the onset by that from 32 to 2 s before it. An event whose airflow ratio is above 0.2 is a
  hypopnea. Any other is an apnea: central if its effort ratio is 0.2 or less too, and obstructive if effort goes on above
  that.

  In the order of the table, list the events' airflow ratios and their effort ratios, both to two decimals or better, and
  their kinds (obstructive, central or hypopnea).
checks:
  - {id: airflow, unit: sequence, mode: values, weight: 25, within: 0.015, describe: "each event's airflow ratio, in order"}
  - {id: effort, unit: sequence, mode: values, weight: 30, within: 0.02, describe: "each event's effort ratio, in order"}
  - id: kinds
    unit: sequence
    mode: positions
    weight: 45
    choices: [obstructive, central, hypopnea]
    describe: each event's kind, in order, as one of the words obstructive, central and hypopnea
