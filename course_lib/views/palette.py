from course_drawing.palette import *  # noqa: F403
