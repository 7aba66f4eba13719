"""The two multibase encodings that credentials use."""

from ..documents import Refusal
from ..signature import decode_base64

_BASE58 = "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz"
_LONGEST_BASE58 = 256


def decode_multibase(text: str) -> bytes:
    prefix, digits = text[:1], text[1:]
    if prefix == "u":
        return decode_base64(digits)
    if prefix == "z" and len(digits) <= _LONGEST_BASE58 and set(digits) <= set(_BASE58):
        return _decode_base58(digits)
    raise Refusal(f"{text[:40]!r} is not multibase in base58-btc or base64url")


def _decode_base58(digits: str) -> bytes:
    number = 0
    for digit in digits:
        number = number * 58 + _BASE58.index(digit)
    zeros = len(digits) - len(digits.lstrip("1"))
    return bytes(zeros) + number.to_bytes((number.bit_length() + 7) // 8)
