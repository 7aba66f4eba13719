"""Translates the adapter protocol for `acx_host`. A module of `methods` registers on import."""

from methods import (  # noqa: F401
    adapter,
    hosting,
    images,
    memory,
    proofs,
    reading,
    registries,
    workflows,
    writing,
)

if __name__ == "__main__":
    adapter.serve()
