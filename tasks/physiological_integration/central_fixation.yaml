title: Did the eyes stay on the target?
family: eye tracking
difficulty: easy
needs: {channels: {gaze: 2}, rates: {gaze: 30}, seconds: 18}
per_recording: 3
parameters:
  window: {window: [15, 30, 60]}
  radius: {choice: [50, 75, 100, 150]}
  criterion: {choice: [50, 60, 70]}
instruction: >
  This table holds one eye's gaze in pixels; the cells are empty where the tracker lost the eye. I need to know how well the
  person held central fixation, which means a gaze no more than {radius} pixels from the point x = {target.x}, y = {target.y}.

  Report central fixation as a percentage of all the samples, and as a percentage of those in which the eye was tracked, each
  to one decimal. The recording passes if central fixation makes up at least {criterion}% of all the samples. Is the verdict
  "pass" or "fail"?
checks:
  - {id: of_all, unit: numeric, weight: 45, absolute: 0.2, symbol: "%", describe: central fixation as a percentage of all samples}
  - id: of_tracked
    unit: numeric
    weight: 30
    describe: central fixation as a percentage of the tracked samples
    absolute: 0.2
    symbol: "%"
  - {id: verdict, unit: categorical, weight: 25, choices: [pass, fail], follows_from: [of_all], describe: the verdict on the recording}
