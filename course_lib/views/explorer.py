from course_drawing.explorer import *  # noqa: F403
