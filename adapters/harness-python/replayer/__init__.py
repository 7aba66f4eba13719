"""A Morphz Harness runtime that recovers by replaying a journal of results."""

NAME = "harness-python"
VERSION = "0.1.0"
