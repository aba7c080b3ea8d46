"""`release`, `site`, `gradescope` and `nbgrader`: a course as it goes out."""
