"""The runtime's server process. It serves stdin until that closes."""

from replayer.service import serve

if __name__ == "__main__":
    serve()
