"""Run a student's notebook in a sandbox, within limits, and look at its answers."""
