import zipfile

import pytest

from course_tools.grading.submissions import uploads
from course_tools.grading.submissions.uploads import uploads_in


def zipped(folder, names):
    path = folder / "class.zip"
    with zipfile.ZipFile(path, "w") as archive:
        for name in names:
            archive.writestr(name, name)
    return path


def found_in(source, **options):
    with uploads_in(source, **options) as found:
        return [upload.name for upload in found]


def test_litter_is_left_out_of_a_zip_as_of_a_folder(tmp_path):
    names = ["a.ipynb", "d/hw.ipynb", ".DS_Store", "Thumbs.db", "__MACOSX/._c.ipynb"]
    names += ["d/.ipynb_checkpoints/hw-checkpoint.ipynb"]
    for name in names:
        (tmp_path / "class" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "class" / name).touch()
    assert found_in(tmp_path / "class") == found_in(zipped(tmp_path, names)) == names[:2]


def test_the_results_and_the_gradebook_are_not_submissions(tmp_path):
    (tmp_path / "out").mkdir()
    for name in ["a.ipynb", "book.csv", "out/grades.csv"]:
        (tmp_path / name).touch()
    assert found_in(tmp_path, ignore=[tmp_path / "out", tmp_path / "book.csv"]) == ["a.ipynb"]


@pytest.mark.parametrize(
    ("limit", "value", "message"),
    [("MOST_FILES", 1, "over 1 files"), ("MOST_UNPACKED_BYTES", 10, "unpacks to over")],
)
def test_a_zip_past_a_limit_is_refused(tmp_path, monkeypatch, limit, value, message):
    monkeypatch.setattr(uploads, limit, value)
    with pytest.raises(ValueError, match=message):
        found_in(zipped(tmp_path, ["a.ipynb", "b.ipynb"]))


def test_a_zip_cut_short_and_a_wrong_path_are_named(tmp_path):
    source = zipped(tmp_path, ["a.ipynb"])
    source.write_bytes(source.read_bytes()[:40])
    with pytest.raises(ValueError, match="not a whole zip"):
        found_in(source)
    with pytest.raises(ValueError, match="There is no"):
        found_in(tmp_path / "missing")
