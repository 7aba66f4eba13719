"""`python -m harnesscheck` runs the command that was installed with this package."""

import os
import sys
from importlib.metadata import files

for file in files("harnesscheck") or []:
    if file.name == "harnesscheck":
        os.execv(str(file.locate()), ["harnesscheck", *sys.argv[1:]])
sys.exit("error: this copy of the package has no harnesscheck command; install the wheel")
