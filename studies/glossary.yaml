AUC:
  field: statistics
  definition: Area under the ROC curve. Draw one positive and one negative case; the AUC is how often the model ranks the positive one higher. Guessing gives 0.5, and a flawless ranking gives 1.
  excludes: Accuracy at any one threshold, and whether the scores are good probabilities.
within-person AUC:
  field: model evaluation
  definition: An AUC worked out separately inside each person's own windows and then averaged, so that telling people apart earns nothing.
  excludes: The pooled AUC, which ranks everyone's windows together.
Benjamini-Hochberg correction:
  field: statistics
  definition: An adjustment of several p values that limits the expected fraction of false alarms among the tests declared significant.
  excludes: A guarantee that none of them is a false alarm.
bootstrap by person:
  field: statistics
  definition: Sampling whole people with replacement many times, and taking the statistic again in each sample to see how much it moves.
  excludes: Sampling windows, which are far from independent.
95% interval:
  field: statistics
  definition: Here, the span that is left of the bootstrap values once the lowest and highest 2.5 percent are set aside.
  excludes: A probability statement about where the true value is.
ceiling:
  field: planted checks
  definition: The AUC that an ideal observer of the shifted feature would get in an endless supply of planted data.
  excludes: The luck of one finite draw, and the noise of the features that carry no shift.
control:
  field: experimental design
  definition: The same analysis applied to data from which the effect has been deliberately removed, to learn what no effect looks like.
  excludes: Another dataset, or a figure from the literature.
electrodermal activity:
  field: psychophysiology
  definition: Skin conductance (EDA). It climbs when the sympathetic nervous system drives the sweat glands.
  excludes: Emotion as such; heat and movement move it too.
held-out person:
  field: model evaluation
  definition: A test in which each person in turn is scored by a model fitted to everyone else. Also called leave-one-subject-out, or subject-wise cross-validation.
  excludes: People from another laboratory or protocol.
kill condition:
  field: research method
  definition: A rule, fixed before the run, under which the claim is given up without further argument.
  excludes: Grounds for doubt thought of afterwards.
logistic regression:
  field: statistics
  definition: A linear model of the log odds of the positive class. Here its inputs are standardised and its weights carry a ridge penalty.
  excludes: Interactions that nobody has added as features.
null distribution:
  field: statistics
  definition: The scores that repeated draws of a control produce, against which the real score is set.
  excludes: A distribution taken from theory.
overlapping windows:
  field: signal processing
  definition: Stretches of a recording that start closer together than they are long, so that much of each is repeated in the next.
  excludes: Stretches laid end to end.
p value from draws:
  field: statistics
  definition: The fraction of control draws that do at least as well as the real data, counting the real data as one more draw so that it cannot be zero.
  excludes: A p value from a formula.
planted check:
  field: research method
  definition: A trial of the analysis on made-up data whose answer is known beforehand. Experimentalists call it a positive control.
  excludes: Anything done on the real data, whose answer is unknown.
planted shift:
  field: planted checks
  definition: A constant added to one made-up feature in the stress windows of everyone alike. It is the one thing in planted data that carries over to a new person.
  excludes: The offsets of single blocks, which are random.
preregistration:
  field: research method
  definition: A dated plan of the data, analysis, rules and forecasts, fixed by its hash before any result has been looked at.
  excludes: A plan written or revised afterwards.
random forest:
  field: machine learning
  definition: A vote among many decision trees, each fitted to a resample of the rows and limited to a random few features at each split.
  excludes: Any tuning on the test data.
random split:
  field: model evaluation
  definition: Dealing windows into training and test sets by lot, whoever they came from. Clinical papers call it record-wise cross-validation.
  excludes: Splits that keep each person on one side.
Spearman rho:
  field: statistics
  definition: A correlation computed on ranks. It is 1 when two quantities put the cases in the same order and −1 when in opposite orders.
  excludes: How large the changes are, and what causes what.
STAI:
  field: psychology
  definition: The State-Trait Anxiety Inventory, here in its six-item form about the present moment, scored so that more means more anxious.
  excludes: A diagnosis, or anxiety as a trait.
Trier Social Stress Test:
  field: psychology
  definition: A standard way to stress a volunteer, who must give a speech and then do arithmetic out loud while a panel watches.
  excludes: The stress of daily life, whether brief, chronic or traumatic.
verdict:
  field: research method
  definition: Whether one rule of a plan held in a run, as computed from the result file.
  excludes: The author's reading of what that means.
void:
  field: research method
  definition: Said of a run that failed a planted check. Its instrument is in doubt, so it counts neither way.
  excludes: A null result from an instrument that works.
macro F1:
  field: model evaluation
  definition: The F1 score of each class, which balances its precision and recall, averaged with every class counting the same.
  excludes: The F1 of one class alone, and an average weighted by the sizes of the classes.
