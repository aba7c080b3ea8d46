"""The record as its owner meets it: shown in a notebook, audited, saved and loaded."""

from os import PathLike
from pathlib import Path

from course_checker.atomic_write import replace_file
from course_record import layout, record_json
from course_record.audit import Finding, findings
from course_record.document import audit_section, sections
from course_record.facts import Facts

SUFFIXES = (".md", ".json", ".html")


class Audit(tuple[Finding, ...]):
    """A record's findings, each with its `code`, `lesson`, `headline` and `detail`."""

    def __repr__(self) -> str:
        return layout.as_text([audit_section(self)])

    def _repr_html_(self) -> str:
        return layout.in_a_notebook([audit_section(self)])


class Record(Facts):
    """The evaluation of one model at one threshold. `record()` makes one.

    >>> from course_lib import record
    >>> record([0, 1, 1], predicted=[0, 1, 0]).confusion.recall
    0.5
    """

    @property
    def audit(self) -> Audit:
        """What is missing or doubtful."""
        return Audit(findings(self))

    def to_json(self) -> str:
        return record_json.dumps(self)

    def to_markdown(self) -> str:
        return layout.as_markdown(sections(self))

    def to_html(self) -> str:
        """One page, with a live explorer, that needs no network."""
        return layout.as_page(self)

    def save(self, path: str | PathLike[str], *, overwrite: bool = False) -> None:
        """Write a .md, .json or .html file. Another of that name is kept, unless `overwrite`."""
        path = Path(path).expanduser()
        writers = dict(zip(SUFFIXES, [self.to_markdown, self.to_json, self.to_html], strict=True))
        content = writers[suffix_of(path)]().encode("utf-8")
        if path.exists() and not overwrite and path.read_bytes() != content:
            raise ValueError(
                f"{path} already exists, and holds something else. Choose another name, "
                "or replace it with --overwrite (overwrite=True)."
            )
        replace_file(path.resolve(), content)  # a link stays a link

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Record) and self.to_json() == other.to_json()  # as NaN != NaN

    def __str__(self) -> str:
        return layout.as_text(sections(self))

    def __repr__(self) -> str:
        # Without versions, so that a notebook's text is the same on every machine.
        return layout.as_text(sections(self, versions=False))

    def _repr_html_(self) -> str:
        return layout.in_a_notebook(sections(self))


def suffix_of(path: Path) -> str:
    if path.is_dir():
        raise ValueError(f"{path} is a folder. Name a file, such as {path / 'record.html'}.")
    if path.suffix.lower() not in SUFFIXES:
        raise ValueError(f"{path.name} names no format. End it in .md, .json or .html.")
    return path.suffix.lower()


def load_record(path: str | PathLike[str]) -> Record:
    """A record that was saved as JSON, by this release or an earlier one.

    >>> from tempfile import TemporaryDirectory
    >>> from course_lib import record
    >>> with TemporaryDirectory() as folder:
    ...     record([0, 1], [0.2, 0.7], threshold=0.5).save(Path(folder, "record.json"))
    ...     load_record(Path(folder, "record.json")).threshold
    0.5
    """
    path = Path(path).expanduser()
    try:
        return Record(**record_json.loads(path.read_bytes()))
    except ValueError as error:
        raise ValueError(f"{path.name}: {error}") from None
