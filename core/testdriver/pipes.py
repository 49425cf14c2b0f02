"""A child process's side of the pipes to its parent."""

import os
from typing import BinaryIO


def take_pipes() -> tuple[BinaryIO, BinaryIO]:
    """Standard input and output, which from now on nothing else in the process can reach.

    Users' code may print or read. And on Windows, a thread that waits on standard input holds up
    every library that looks at it while it is being imported.
    """
    orders, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    quiet = os.open(os.devnull, os.O_RDWR)
    os.dup2(quiet, 0)
    os.dup2(quiet, 1)
    return orders, answers
