"""The metrics of the course, written to be read. They need only numpy.

binary.py          the confusion matrix, precision, recall, F1, F-beta and cost (lessons 01 to 05)
thresholds.py      the curves, and the best threshold (lessons 03 to 06)
areas.py           ROC AUC and average precision (lesson 06)
multiclass.py      macro, weighted and micro averages (lesson 07)
calibration.py     the Brier score, log loss and reliability (lesson 11)

Read those in that order. They are helped by three files that you can skip:

sorted_scores.py   counts the cases above or below a score, quickly
auc_interval.py    the 95% interval of an AUC. Every other interval is in ../uncertainty/
false_classes.py   warns of a label that is probably no class

What comes from ../validation/ checks and converts the arguments, and ../display.py shows results.
In the type hints, `Array` is a numpy array, and `Flags` is one of True and False.
"""
