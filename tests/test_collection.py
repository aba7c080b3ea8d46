"""With `-n 2`, no test runs at all unless both workers collect the same ones."""

import os
import subprocess
import sys


def test_a_later_collection_finds_the_same_tests(request):
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "--collect-only", "-q", "-p", "no:cacheprovider"],
        cwd=request.config.rootpath,
        env=os.environ | {"PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    assert {item.nodeid for item in request.session.items} <= set(done.stdout.splitlines())
