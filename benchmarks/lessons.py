"""How long each lesson takes from a new kernel, and how large it is as committed.

python benchmarks/lessons.py
"""

import time

import course_lib as cl
from course_checker.course import installed
from course_tools.material import published
from course_tools.material.executing import executed

if __name__ == "__main__":
    rows = {}
    for path in sorted(installed().notebooks.glob("[01]*.ipynb")):
        name, notebook = f"notebooks/{path.name}", published.read_notebook(path)
        start = time.perf_counter()
        executed(installed(), name, notebook)
        rows[path.stem] = {
            "seconds": time.perf_counter() - start,
            "KB": path.stat().st_size // 1000,
        }
    print(cl.table(rows, digits=1))
