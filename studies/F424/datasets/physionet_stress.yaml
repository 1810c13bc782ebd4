title: PhysioNet wearable recordings of induced stress
credit: Hongn et al. (2025)
folder: physionet_stress

recordings:
  - people: [S01, S02, S03, S04, S05, S06, S07, S08, S09, S10, S11, S12, S13, S14, S15, S16, S17, S18]
    e4: STRESS/{person}.zip
    intervals:
      from: tags
      count: 13
      between:
        Baseline: [1, 2]
        Stroop: [3, 4]
        First Rest: [4, 5]
        TMCT: [5, 6]
        Second Rest: [6, 7]
        Real Opinion: [7, 8]
        Opposite Opinion: [9, 10]
        Subtract: [11, 12]
    ratings: {stress: Stress_Level_v1.csv}

  # No pair of tags is known to enclose this group's baseline.
  - people: [f01, f02, f03, f04, f05, f06, f07, f08, f09, f10, f11, f12, f13, f14, f15, f16, f17, f18]
    e4: STRESS/{person}*.zip
    intervals:
      from: tags
      count: 9
      between:
        TMCT: [2, 3]
        First Rest: [3, 4]
        Real Opinion: [4, 5]
        Opposite Opinion: [6, 7]
        Second Rest: [7, 8]
        Subtract: [8, 9]
    ratings: {stress: Stress_Level_v2.csv}

# Every stress recording that the dataset's data_constraints.txt reports as faulty.
damaged:
  S02: the export repeats its samples
  f07: the pulse sensor was covered
  f14: the connection dropped and split the recording in two

# Arousal follows the prose of FEEL's tutorial for this dataset, and valence follows its code.
labels:
  arousal:
    high: [Stroop, TMCT, Real Opinion, Opposite Opinion, Subtract]
    low: [Baseline, First Rest, Second Rest]
  valence: {rating: stress, low_above: 3}
