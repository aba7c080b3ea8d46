from benchmarks.term import STORIES, Term, term
from course_tools.grading.marks import marking
from tests.course_tools.grading.handing_in import in_this_process
from tests.course_tools.grading.kernels import needs_bubblewrap


def test_twelve_weeks_end_with_every_grade_as_intended(tmp_path, monkeypatch):
    needs_bubblewrap()
    in_a_kernel = marking.run_notebook

    def run_notebook(task, *more):
        """The student who looks for the keys has a real sandbox, in all four assignments."""
        is_watched = any(searcher in cell.source for cell in task.cells)
        return (in_a_kernel if is_watched else in_this_process)(task, *more)

    searcher = Term(len(STORIES)).who["searcher"].login
    monkeypatch.setattr(marking, "run_notebook", run_notebook)
    monkeypatch.chdir(tmp_path)
    done = term(len(STORIES))
    assert done.faults == [] and done.week == 12
    assert sum(points is not None for points in done.intended.values()) == 4 * len(STORIES) - 3
