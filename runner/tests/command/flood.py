"""Passes requests on. First, it sends each mock model that they name a body with no end."""

import contextlib
import pathlib
import re
import socket
import sys

for line in sys.stdin:
    if found := re.search(r'"base_url":"http://127\.0\.0\.1:(\d+)', line):
        with socket.create_connection(("127.0.0.1", int(found[1]))) as model:
            model.sendall(b"POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n")
            with contextlib.suppress(ConnectionError):
                while True:
                    model.sendall(b"10000\r\n" + b"x" * 0x10000 + b"\r\n")
            pathlib.Path("answer").write_bytes(model.recv(4096))
    print(line, end="", flush=True)
