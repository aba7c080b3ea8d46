"""End a kernel that has no sandbox, should the grader be killed before it can do so itself.

This is a process of its own, since a kernel that is busy in C code can watch for nothing. It is
given the kernel's process id and folder, and its standard input closes when the grader dies.
"""

import os
import sys


def kill_family(leader: int) -> None:
    """Kill a process, all that descend from it, and any orphans that are still in its group."""
    from contextlib import suppress

    import psutil

    family = []
    with suppress(psutil.Error):
        family = [psutil.Process(leader), *psutil.Process(leader).children(recursive=True)]
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(leader, 9)
    for member in family:
        with suppress(psutil.Error):
            member.kill()


if __name__ == "__main__":
    sys.stdin.read()
    import shutil

    kill_family(int(sys.argv[1]))
    shutil.rmtree(sys.argv[2], ignore_errors=True)
