title: WESAD, wrist
credit: Schmidt, Reiss, Duerichen, Marberger and Van Laerhoven (2018), doi:10.1145/3242969.3242985
folder: wesad

recordings:
  - people: [S2, S3, S4, S5, S6, S7, S8, S9, S10, S11, S13, S14, S15, S16, S17]
    e4: "{person}/{person}_E4_Data.zip"
    intervals: {from: wesad, file: "{person}/{person}_quest.csv"}
    # The questionnaire keeps the chest device's time, and the wristband started 15 to 24 minutes earlier.
    offsets: {file: clock_offsets.csv, person: subject, seconds: e4_minus_quest_s}
    # WESAD's own labels leave out this much at each end.
    trim_s: 10

# FEEL's mapping for WESAD is not known. Here each condition has a quadrant of its own.
labels:
  arousal:
    high: [stress, amusement]
    low: [baseline, meditation 1, meditation 2]
  valence:
    high: [amusement, meditation 1, meditation 2]
    low: [baseline, stress]
  # As in the code of EEVR, an earlier study by FEEL's authors. Its valence is the same as above.
  arousal_eevr:
    high: [stress, meditation 1, meditation 2]
    low: [baseline, amusement]
