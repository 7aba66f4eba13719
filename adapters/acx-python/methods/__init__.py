"""The methods of the adapter protocol. Each module translates those of one subject."""

from collections.abc import Callable
from typing import TypeVar, cast

from harnesscheck.adapter import Adapter

from acx_host.documents import Refusal

FEATURES = ["local-hash-128", "registrar", "route-events", "remix"]

adapter = Adapter("acx-python", "0.1.0", {"acx": {"features": FEATURES}})

Params = TypeVar("Params")
Result = TypeVar("Result")


def may_refuse(handler: Callable[[Params], Result]) -> Callable[[Params], Result]:
    """Makes a Refusal that the handler raises its answer."""

    def answer(params: Params) -> Result:
        try:
            return handler(params)
        except Refusal as refusal:
            return cast(Result, {"accepted": False, "reasons": [str(refusal)]})

    return answer
