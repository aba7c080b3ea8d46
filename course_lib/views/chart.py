from course_drawing.chart import *  # noqa: F403
