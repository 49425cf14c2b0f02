"""Runs the real command in a fork of a process that has done the imports, most of its time.

Commands that a test starts by itself, and all those off Linux, are processes of their own.
"""

import atexit
import gc
import json
import os
import runpy
import select
import signal
import subprocess
import sys
import tempfile
from collections import deque
from pathlib import Path

_READ_AT_START = ("PYTHON", "LANG", "LC_", "TZ", "SSL_", "COVERAGE")
_idle = {}  # by the variables that Python reads as it starts


def can_run(env):
    """Not where the command is to be imported from elsewhere."""
    return sys.platform == "linux" and env.get("PYTHONPATH") == os.environ.get("PYTHONPATH")


def run(arguments, cwd, env, seconds):
    """The exit status, and the text of both outputs."""
    fixed = {name: value for name, value in env.items() if name.startswith(_READ_AT_START)}
    idle = _idle.setdefault(json.dumps(fixed, sort_keys=True), deque())
    # Two take turns, so that a command's sets are not in the order of the one before.
    parent = idle.popleft() if len(idle) > 1 else _start(fixed)
    with tempfile.TemporaryDirectory() as folder:
        outputs = [f"{folder}/out", f"{folder}/err"]
        parent.stdin.write(json.dumps([arguments, str(cwd), env, outputs]).encode() + b"\n")
        child = int(parent.stdout.readline())
        try:
            assert select.select([parent.stdout], [], [], seconds)[0], f"{arguments} did not end"
        except BaseException:
            os.kill(child, signal.SIGKILL)
            raise
        status = int(parent.stdout.readline())
        idle.append(parent)
        return status, *(Path(file).read_text(encoding="utf-8") for file in outputs)


def _start(env):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    parent = subprocess.Popen([sys.executable, "-P", __file__], env=env, **pipes)
    atexit.register(parent.stdin.close)
    return parent


def _serve():
    """Returns in each fork, with the command's arguments."""
    import httpcore  # noqa: F401
    import sqlite_utils  # noqa: F401

    import testdriver.run.engine
    import testdriver.run.tasks.desk  # noqa: F401
    from testdriver.evidence.run import Expected, Paths, Run
    from testdriver.pipes import take_pipes

    for model in Run, Expected, Paths:
        model.model_rebuild()
    gc.freeze()
    orders, answers = take_pipes()
    for line in orders:
        arguments, cwd, env, outputs = json.loads(line)
        if not (child := os.fork()):
            orders.close()
            answers.close()
            for number, file in enumerate(outputs, 1):
                os.dup2(os.open(file, os.O_WRONLY | os.O_CREAT | os.O_APPEND), number)
            os.chdir(cwd)
            os.environ.update(env)
            sys.path.insert(0, cwd)
            return arguments
        os.write(answers.fileno(), b"%d\n" % child)
        os.write(answers.fileno(), b"%d\n" % os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
    sys.exit()


if __name__ == "__main__":
    sys.argv[1:] = _serve()
    runpy.run_module("testdriver_tui", run_name="__main__", alter_sys=True)
