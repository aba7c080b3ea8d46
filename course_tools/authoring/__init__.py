"""`new` and `build`: a course as its teacher edits it."""
