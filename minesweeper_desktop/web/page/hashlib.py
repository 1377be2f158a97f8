"""SHA-1 (FIPS 180-4), which masked game IDs need. This MicroPython build has only SHA-256.

The browser's own is asynchronous, and is missing from pages that are not served over HTTPS.
"""

import struct

_WORD_MASK = 0xFFFFFFFF
_INITIAL_STATE = (0x67452301, 0xEFCDAB89, 0x98BADCFE, 0x10325476, 0xC3D2E1F0)
_ROUND_CONSTANTS = (0x5A827999, 0x6ED9EBA1, 0x8F1BBCDC, 0xCA62C1D6)


def _rotate_left(word: int, bit_count: int) -> int:
    return (word << bit_count | word >> 32 - bit_count) & _WORD_MASK


class Sha1:
    def __init__(self, data: bytes) -> None:
        self._data = data

    def digest(self) -> bytes:
        size = len(self._data)
        message = self._data + b"\x80" + bytes((55 - size) % 64) + struct.pack(">Q", 8 * size)
        state = list(_INITIAL_STATE)
        for offset in range(0, len(message), 64):
            schedule = list(struct.unpack_from(">16I", message, offset))
            a, b, c, d, e = state
            for index in range(80):
                if index >= 16:
                    schedule.append(
                        _rotate_left(schedule[-3] ^ schedule[-8] ^ schedule[-14] ^ schedule[-16], 1)
                    )
                stage = index // 20
                mix = b ^ c ^ d if stage % 2 else b & c | d & (b | c) if stage else d ^ b & (c ^ d)
                total = _rotate_left(a, 5) + mix + e + _ROUND_CONSTANTS[stage] + schedule[index]
                a, b, c, d, e = total & _WORD_MASK, a, _rotate_left(b, 30), c, d
            state = [old + word & _WORD_MASK for old, word in zip(state, (a, b, c, d, e))]
        return struct.pack(">5I", *state)


def new(name: str, data: bytes) -> Sha1:
    return {"sha1": Sha1}[name](data)
