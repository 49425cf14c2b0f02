"""Ends a served app when testdriver has ended without doing so, as after SIGKILL.

It runs as a process of its own, reads the app's id from standard input, and waits for that pipe to
close. When testdriver ends the app itself, it ends the guardian too.
"""

import os
import sys
import threading


def main() -> None:
    parent = os.getppid()
    if not (app := sys.stdin.readline()):
        return
    closed = threading.Thread(target=os.read, args=(0, 1), daemon=True)
    closed.start()
    while closed.is_alive() and os.getppid() == parent:  # a fork may hold the pipe open
        closed.join(0.5)
    from testdriver.processes import end_group, end_tree

    end_tree(int(app), grace=1)
    end_group(int(app))


if __name__ == "__main__":
    main()
