"""Questions, named mistakes, keys and `course.toml`, for a course on any subject.

It imports none of the other packages. Notebooks and keys reach it through `course_lib.practice`.
"""
