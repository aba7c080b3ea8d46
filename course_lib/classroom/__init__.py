"""Everything for running the course: its folder, the grader, the site and the slides."""
