title: Stress-Predict
credit: Iqbal et al. (2022)
folder: stress_predict

recordings:
  - people: [01, 02, 03, 04, 05, 06, 07, 08, 09, 10, 11, 12, 13, 14, 15, 16, 17, 18,
             19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, 33, 34, 35]
    e4: S{person}.zip
    intervals:
      from: samples
      file: hr_rsp_binary.csv.gz
      person: Participant
      time: Time(sec)
      condition: Label
      clock: absolute

damaged:
  01: the published labels leave this person out

# Stroop, interview and hyperventilation (1) against rest (0). One label cannot give valence as well.
labels:
  arousal: {high: [1], low: [0]}
