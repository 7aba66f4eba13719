"""The methods of the adapter protocol. Each module translates those of one subject."""

from harnesscheck.adapter import Adapter

FEATURES = ["local-hash-128", "registrar", "route-events", "remix"]

adapter = Adapter("acx-python", "0.1.0", {"acx": {"features": FEATURES}})
