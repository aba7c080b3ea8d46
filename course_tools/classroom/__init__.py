"""Rosters, private cases, and the files that Canvas and Moodle give and take."""
