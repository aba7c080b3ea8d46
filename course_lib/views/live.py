from course_drawing.live import *  # noqa: F403
