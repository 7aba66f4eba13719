"""The `harnesscheck` command, and a library for adapters.

`harnesscheck.adapter` serves the adapter protocol, and `harnesscheck.protocol` has its types.
"""
