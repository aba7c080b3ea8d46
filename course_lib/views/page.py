from course_drawing.page import *  # noqa: F403
