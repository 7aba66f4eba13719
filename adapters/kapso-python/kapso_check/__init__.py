"""Resolves, checks and loads Kapso harnesses. The entry points are in `api`."""

VERSION = "0.1.0"
