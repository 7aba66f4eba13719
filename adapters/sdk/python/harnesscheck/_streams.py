"""Keeps stdin and stdout for the protocol alone, from the moment that this is imported.

The descriptors themselves are replaced, so this holds for C extensions and child processes too.
"""

import io
import os
import sys

requests = os.fdopen(os.dup(0), "rb")
responses = os.fdopen(os.dup(1), "wb")

with open(os.devnull, "rb") as nothing:
    os.dup2(nothing.fileno(), 0)
os.dup2(2, 1)

# This also sends to stderr what was printed earlier and is still in the buffer.
if isinstance(sys.stdout, io.TextIOWrapper):
    sys.stdout.reconfigure(line_buffering=True)
