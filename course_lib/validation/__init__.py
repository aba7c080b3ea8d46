"""Checks on what a caller passes in. No metric is worked out here.

inputs.py       one column or one number, with an error for what cannot be right
cases.py        the columns that each kind of metric takes, together
suspicions.py   warnings, for what is probably a mistake
"""
