"""All that can be told of a file without running it."""

from dataclasses import dataclass, replace

from course_tools.classroom.case_stamps import PUBLIC, claim_in
from course_tools.classroom.roster import sitting
from course_tools.files import digest
from course_tools.grading.submissions.notebooks import (
    Catalogue,
    Cell,
    Ungradable,
    as_notebook,
    cells_of,
    typed_id,
)
from course_tools.grading.submissions.uploads import Upload


@dataclass(frozen=True)
class File:
    source: str  # the zip, folder or notebook that was given
    path: tuple[str, ...]
    digest: str = ""  # of its cells, so to run it and save it again changes nothing
    notebook: str = ""  # "" if it cannot be graded
    fault: tuple[str, ...] = ()  # then the status, and advice for the student
    answers: int = 0
    typed_id: str = ""
    expected: str = ""  # the notebook that its run was for
    stamp: str = ""  # of the handout that it says it is from

    @property
    def name(self) -> str:
        return "/".join(self.path)

    @property
    def own_id(self) -> str:
        """The same for a resit as for the first sitting."""
        return sitting(self.typed_id)[0]

    @property
    def sitting(self) -> int:
        return sitting(self.typed_id)[1]

    @property
    def meant_for(self) -> str:
        return self.notebook or self.expected

    def is_same_work(self, other: "File") -> bool:
        return (self.digest, self.fault) == (other.digest, other.fault)


def first_look(upload: Upload, source: str, catalogue: Catalogue) -> File:
    file = File(source, upload.path, digest(b"%d" % upload.size))
    try:
        cells = cells_of(upload)
        file = replace(file, digest=digest(as_notebook(cells)))
        notebook = catalogue.recognise(cells)
    except Ungradable as cause:
        return replace(file, fault=cause.args)
    claim = claim_in(cell.source for cell in cells if cell.is_code)
    return replace(
        file,
        notebook=notebook,
        answers=catalogue.answers_in(notebook, cells),
        typed_id=typed_id(cells),
        stamp=PUBLIC if claim.is_private is False else claim.stamp,
    )


def cells_again(upload: Upload, file: File) -> list[Cell]:
    """Read when their turn comes, so that a class is never all in memory."""
    try:
        cells = cells_of(upload)
    except Ungradable:
        cells = []
    if digest(as_notebook(cells)) != file.digest:
        raise ValueError(f"{file.name} changed while it was being graded. Run the command again.")
    return cells
