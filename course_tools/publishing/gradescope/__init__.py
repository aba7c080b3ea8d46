"""`metrics-course gradescope`: packing.py makes the zip, and scoring.py is what runs there."""
