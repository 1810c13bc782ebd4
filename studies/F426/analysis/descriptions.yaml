# Written by a language model, from each dataset's protocol. No participant wrote or said any of it.
conditions:
  wesad:
    baseline: &resting
      - The person sits quietly at a table, at ease, with nothing to do.
      - A neutral, restful spell with little effort and a steady pulse.
      - The person waits calmly and unhurried.
    stress:
      - The person gives a speech before a stern panel, tense and alert.
      - Counting backwards aloud under scrutiny, with a pounding heart.
      - The person is on edge and agitated during a mock interview.
    amusement:
      - The person laughs at funny video clips, lively and animated.
      - A stimulating, playful spell of watching comedy.
      - The person is entertained and keyed up by jokes.
    meditation 1: &meditating
      - The person breathes slowly with closed eyes, guided by a recording.
      - A tranquil, drowsy spell of meditation.
      - The person is winding down, still and serene.
    meditation 2: *meditating
  physionet_stress:
    Baseline: *resting
    First Rest: &recovering
      - The person rests after a task and is settling down.
      - A quiet break in which the body slows and loosens.
      - The person sits back, idle and at ease.
    Second Rest: *recovering
    Stroop:
      - The person races to name the colours of misleading words, tense and alert.
      - A fast test of attention that keeps the person on edge.
      - The person strains to answer in time, with a quickened pulse.
    TMCT: &calculating
      - The person does hard sums against the clock, tense and alert.
      - Mental arithmetic under pressure, with a pounding heart.
      - The person is agitated while struggling with numbers.
    Subtract: *calculating
    Real Opinion: &arguing
      - The person argues aloud about a heated topic, keyed up.
      - Speaking on a controversy while being watched, with a quickened pulse.
      - The person is on edge while defending a view.
    Opposite Opinion: *arguing
  stress_predict:
    "0": *recovering
    "1":
      - The person faces a demanding test or interview, tense and alert.
      - A provocation that quickens the pulse and the breath.
      - The person is on edge and agitated during a challenge.

# One is added to a row's description wherever its dataset labels valence: low, then high.
feelings:
  - [The mood is gloomy., The experience is disagreeable., They do not like it.]
  - [The mood is cheerful., The experience is agreeable., They enjoy it.]

# By class number. Pretraining never sees these.
prompts:
  arousal:
    - [Someone who is relaxed and low in energy., Someone who feels peaceful and sleepy.]
    - [Someone who is aroused and high in energy., Someone who feels nervous or excited.]
  valence:
    - [Someone who feels bad and unhappy., Someone having an unpleasant time.]
    - [Someone who feels good and happy., Someone having a pleasant time.]
