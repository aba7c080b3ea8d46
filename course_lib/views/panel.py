from course_drawing.panel import *  # noqa: F403
