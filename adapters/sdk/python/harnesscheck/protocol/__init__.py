"""The messages of the adapter protocol as typed dictionaries, in one module for each family.

The method `loop/start` takes `loop.StartParams` and gives `loop.StartResult`.
"""
