import json
import os
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import pytest

LIBRARY = Path(__file__).parents[1]


class Process:
    """An adapter on real pipes. Its stderr is a file, so that it never has to be drained."""

    def __init__(self, source, log):
        self.log = log
        with log.open("wb") as stderr:
            self.child = subprocess.Popen(
                [sys.executable, "-S", "-c", source],
                env={"PATH": os.environ["PATH"], "PYTHONPATH": str(LIBRARY)},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=stderr,
            )

    def send(self, line):
        self.child.stdin.write(line + b"\n")
        self.child.stdin.flush()
        return json.loads(self.child.stdout.readline().decode())

    def ask(self, method, **params):
        """The response, less the two fields that every response has."""
        request = {"jsonrpc": "2.0", "id": 7, "method": method, "params": params}
        response = self.send(json.dumps(request, ensure_ascii=False).encode())
        assert (response.pop("jsonrpc"), response.pop("id")) == ("2.0", 7)
        return response

    def finish(self):
        """Closes stdin, expects a clean exit with nothing more on stdout, and gives stderr."""
        rest, _ = self.child.communicate(timeout=60)
        assert (rest, self.child.returncode) == (b"", 0)
        return self.log.read_text()


@pytest.fixture
def start(tmp_path):
    processes = []

    def start(handlers="", *, before="", after="", options=""):
        parts = [
            before,
            "from harnesscheck.adapter import Adapter, Unsupported",
            f"adapter = Adapter('mine', '1.2', {{'loop': {{}}}}, {options})",
            dedent(handlers),
            "adapter.serve()",
            after,
        ]
        processes.append(Process("\n".join(parts), tmp_path / f"{len(processes)}.log"))
        return processes[-1]

    yield start
    for process in processes:
        process.child.kill()
        process.child.wait()
