"""Pictures of classification. Each lesson's own are in show/, and the panels they share are here.

The files that hold one import give a lesson the drawing kit, which is in course_drawing/.
"""
