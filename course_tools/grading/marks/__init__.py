"""The marks for one notebook."""
