"""Checks on what a caller passes in. No metric is worked out here.

inputs.py       errors, for what cannot be right
suspicions.py   warnings, for what is probably a mistake
"""
