"""Which notebook a run is for. A student may attach any other, or nothing but the wrong one."""

from collections import Counter
from collections.abc import Mapping, Sequence

from course_tools.classroom.class_lists import MOODLE
from course_tools.grading.store.grades import Grade
from course_tools.grading.submissions.attempts import Submission
from course_tools.grouping import grouped


def graded_before_as(files: Sequence[Submission], stored: Mapping[str, Grade]) -> str:
    """The notebook that this download was graded as before, or "".

    Canvas gives each upload a name of its own, and Moodle gives a student a new number in each
    assignment.
    """

    def place(one: Submission) -> object:
        return one.student if one.student.system == MOODLE else one.file.path

    places = {place(one) for one in files if one.student.system}
    counts = Counter(
        grade.notebook for grade in stored.values() if place(grade.submission) in places
    )
    leaders = _leaders(counts)
    return leaders[0] if len(leaders) == 1 else ""


def likely_notebooks(
    files: Sequence[Submission], stored: Mapping[str, Grade], latest: str
) -> list[str]:
    """Going by what most students handed in. More than one means that nothing tells."""
    graded = {grade.notebook for grade in stored.values()} - {""}
    notebooks = [one for one in files if one.file.notebook]
    answered = [one for one in notebooks if one.file.answers] or notebooks
    if not answered:  # a late PDF, say
        return sorted(graded)
    work = grouped(answered, lambda one: one.file.notebook)
    students = {name: len({one.student for one in work[name]}) for name in work}
    rivals = [name for name in work if students[name] * 2 >= max(students.values())]
    if never_graded := [name for name in rivals if name not in graded]:
        rivals = never_graded
    elif latest in rivals and all(one.key not in stored for one in work[latest]):
        rivals = [latest]
    return _leaders({name: students[name] for name in rivals})


def _leaders(counts: Mapping[str, int]) -> list[str]:
    return sorted(name for name in counts if counts[name] == max(counts.values()))
