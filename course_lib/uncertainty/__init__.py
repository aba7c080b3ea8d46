"""How sure a metric is. A test set is a sample, and another sample would give other numbers.

intervals.py    the formulas for 95% intervals, on plain numbers. Start here
measures.py     each metric at a threshold, in the form that an interval needs
influence.py    how far one more case would move AUC or AP
samples.py      which interval fits which metric, for one model or the difference of two
comparison.py   `compare`
resampling.py   `bootstrap`
"""
