"""The arithmetic of the course, in numpy and the standard library. Start at binary.py."""
