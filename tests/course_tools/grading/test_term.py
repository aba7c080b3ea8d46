from benchmarks.term import STORIES, term
from tests.course_tools.grading.kernels import needs_bubblewrap


def test_twelve_weeks_end_with_every_grade_as_intended(tmp_path, monkeypatch):
    needs_bubblewrap()
    monkeypatch.chdir(tmp_path)
    done = term(len(STORIES))
    assert done.faults == [] and done.week == 12
    assert sum(points is not None for points in done.intended.values()) == 4 * len(STORIES) - 3
