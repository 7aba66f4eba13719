"""Loads the libraries once, and forks a runtime process for each connection.

Usage: server.py SOCKET POSTGRES_URL
"""

import gc
import os
import signal
import socket
import sys
import traceback
from contextlib import suppress
from typing import NoReturn

from dbos_runtime import service
from dbos_runtime.startup import prepare


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    path, database_url = sys.argv[1:]
    prepare(database_url)
    # A child's collector would otherwise touch, and so copy, every page of the libraries.
    gc.freeze()
    signal.signal(signal.SIGCHLD, lambda *_: reap())
    # Whoever can connect can read the database, so only the owner may.
    os.umask(0o077)
    with socket.socket(socket.AF_UNIX) as listener:
        # The socket gets its name only once it accepts connections.
        listener.bind(path + ".new")
        listener.listen()
        os.rename(path + ".new", path)
        while True:
            with listener.accept()[0] as connection:
                if os.fork() == 0:
                    listener.close()
                    serve_and_exit(connection, database_url)


def reap() -> None:
    with suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass


def serve_and_exit(connection: socket.socket, database_url: str) -> NoReturn:
    """Exits without waiting for workflows, which DBOS recovers as it does after a crash."""
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    try:
        service.serve(connection, database_url)
    except ConnectionError:
        pass
    except Exception:
        traceback.print_exc()
    finally:
        os._exit(0)


if __name__ == "__main__":
    main()
