"""Put the runtime, the course and its notebooks together as the folder practice/."""

import json
import mimetypes
from collections import defaultdict
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath
from urllib.parse import quote

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from course_checker.course import Course
from course_checker.pages import templates
from course_checker.wording import listed
from course_tools.material import needs, published
from course_tools.material.attachments import attachments
from course_tools.material.published import not_yet_run
from course_tools.publishing.browser import Practice, material
from course_tools.publishing.browser.packages import Packages
from course_tools.publishing.browser.runtime import APPS, HERE, KERNEL, PYTHON, runtime
from course_tools.publishing.release import PUBLIC_ONLY
from course_tools.zips import zipped

STARTUP = "course_startup.py"
KNOWN_AS = {"sklearn": "scikit-learn"}


def practice(course: Course, roster: Path | None = None, pyodide: Path | None = None) -> Practice:
    packages = Packages(files := runtime(), pyodide)
    notebooks, installed = material.handout(course)
    cases = material.cases(course, roster)
    packages.add("course", zipped(installed | {STARTUP: (HERE / "startup.py").read_bytes()}))
    if cases:
        packages.add("course-cases", zipped(cases), on_import_of="course_lib.practice.assignments")

    addresses, obstacles, contents = {}, {}, attachments(course)
    for name, notebook in notebooks.items():
        needed = needs.needed(course, name, notebook)
        if missing := packages.provide(needed):
            obstacles[name] = _obstacle(missing)
            _insert(notebook, new_markdown_cell(f"> {obstacles[name]}", id="in-the-browser"))
        else:
            addresses[name] = f"practice/notebooks/index.html?path={quote(name)}"
            # Pyodide loads a package only when a cell itself imports it.
            if unseen := sorted(needed - packages.modules - needs.imported(notebook)):
                _insert(notebook, new_code_cell(f"import {', '.join(unseen)}", id="to-load"))
        if Path(name).stem in course.assignments and not material.is_private(course):
            _say_which_ids(notebook, bool(roster))
        contents[name] = published.as_bytes(not_yet_run(name, notebook))

    files |= packages.lock() | _contents(course, contents)
    files["jupyter-lite.json"] = _settings(files["jupyter-lite.json"], course, packages.at_start)
    bar = templates(HERE).get_template("bar.html.j2")
    for app in APPS:
        html = bar.render(title=course.title, is_notebook=app == "notebooks") + "</body>"
        files[f"{app}/index.html"] = files[f"{app}/index.html"].replace(b"</body>", html.encode())
    return Practice({f"practice/{n}": one for n, one in files.items()}, addresses, obstacles)


def _obstacle(missing: set[str]) -> str:
    names = listed(sorted(KNOWN_AS.get(module, module) for module in missing))
    return (
        f"Some cells of this notebook need {names}, which Python in this browser does not have. "
        "To run them, download the notebook and open it where the course is installed."
    )


def _insert(notebook: NotebookNode, cell: NotebookNode) -> None:
    """Under the title."""
    notebook.cells.insert(min(1, len(notebook.cells)), cell)


def _say_which_ids(notebook: NotebookNode, has_roster: bool) -> None:
    """In place of the cells that tell a learner to make up an id, and to open a terminal."""
    notebook.cells = [c for c in notebook.cells if PUBLIC_ONLY not in c.metadata.get("tags", ())]
    if not has_roster:
        words = (
            f"> In the browser, the ids are `{material.SEATS[0]}` to `{material.SEATS[-1]}`. If "
            "nobody gave you one, choose any. This site has no answers to the assignment. To get "
            "marks, download your notebook and hand it in, or run `metrics-course grade` on it "
            "where the course is installed."
        )
        _insert(notebook, new_markdown_cell(words, id="which-ids"))


def _contents(course: Course, contents: Mapping[str, bytes]) -> dict[str, bytes]:
    """The files that a learner sees, and each folder's list of them, as Jupyter's API gives it."""
    folders: dict[PurePosixPath, dict[str, object]] = defaultdict(dict)
    latest = max(((course.root / name).stat().st_mtime for name in contents), default=0)
    date = datetime.fromtimestamp(latest, UTC).isoformat()
    for name, content in contents.items():
        file = PurePosixPath(name)
        for path in [file, *file.parents[:-1]]:
            kind = "notebook" if file.suffix == ".ipynb" else "file"
            folders[path.parent][path.name] = {
                "name": path.name,
                "path": str(path),
                "type": kind if path == file else "directory",
                "size": len(content) if path == file else None,
                "mimetype": mimetypes.guess_type(path.name)[0],
                "created": date,
                "last_modified": date,
                "writable": True,
                "content": None,
                "format": None,
            }
    return {f"files/{name}": content for name, content in contents.items()} | {
        str("api/contents" / folder / "all.json"): json.dumps({"content": [*one.values()]}).encode()
        for folder, one in folders.items()
    }


def _settings(built: bytes, course: Course, packages: list[str]) -> bytes:
    settings = json.loads(built)
    config = settings["jupyter-config-data"]
    config["litePluginSettings"][f"{KERNEL}:kernel"] |= {
        "pyodideUrl": "./pyodide/pyodide.mjs",
        "disablePyPIFallback": True,
        "loadPyodideOptions": {
            "packages": packages,
            "env": {"PYTHONSTARTUP": f"/lib/python{PYTHON}/site-packages/{STARTUP}"},
        },
    }
    config |= {
        "appName": course.title,
        "appUrl": "./tree",
        "faviconUrl": "./tree/favicon.ico",
        "disabledExtensions": [  # one shows a false date, and one asks for icons that are not there
            f"@jupyter-notebook/notebook-extension:{name}" for name in ("checkpoints", "tab-icon")
        ],
        "contentsAllJsonFile": "all.json",
        "exposeAppInBrowser": True,  # for bar.js
        "settingsOverrides": {
            "@jupyterlab/docmanager-extension:plugin": {"autosave": False},  # bar.js saves
            "@jupyterlab/notebook-extension:tracker": {"autoStartDefaultKernel": True},
        },
    }
    return json.dumps(settings).encode()
