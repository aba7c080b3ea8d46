from course_drawing.picture import *  # noqa: F403
