"""Runs a campaign's sessions with a harness staged in them.

The entry points are in `launch`, `search`, `deployment` and `learning`.
"""
