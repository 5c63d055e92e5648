title: Put shuffled packets of EEG back in order
track: challenge
family: restore
difficulty: hard
version: 2
needs: {conditions: [arithmetic, attention], channels: {eeg: 4}, seconds: 55, longest: 120}
per_person: 1
ceiling: 97
instruction: >
  A wireless EEG logger stored its packets without their counters, and in a random order within each buffer. packets.csv holds
  four buffers of 50 packets. A packet is 16 samples (0.2 s) of four channels, in µV at 80 Hz; the signal was high-passed at 1
  Hz (second-order Butterworth, forward and backward) before it was cut up. `packet` is an arbitrary number from 0 to 199,
  `buffer` says which buffer it is in, and `sample` counts from 0 within the packet. Each buffer is an unbroken 10 s, with no
  packet missing or repeated. All four come from the same recording and channels, and they do not overlap or touch.

  For every packet, say which packet of its buffer came straight after it. Save a CSV table with the columns `packet` and
  `next` as file_check/order.csv, and name it in your report. The last packet of each buffer is not scored. It is judged by
  Cohen's kappa against the real successors, which is about the share that you get right.
checks:
  - {id: order, unit: categorical, mode: graded_kappa, weight: 100, describe: the path of the table of each packet's successor}
