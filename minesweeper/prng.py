"""A pseudorandom generator that gives the same numbers on every runtime.

Numbered puzzles depend on its exact output, so it must never change.
"""

from binascii import crc32

# The count of possible outputs of one step.
_OUTPUT_COUNT = 32362


class PortableRandom:
    """L'Ecuyer's combination of three 16-bit Lehmer generators, with a period of about 8 × 10¹².

    Every product fits a small int, so a step allocates nothing on the board.
    """

    def __init__(self, seed: str) -> None:
        """Hashing gives unrelated sequences to similar seeds."""
        self._first, self._second, self._third = [
            crc32(f"{crc32(seed.encode(), index)}".encode()) % 31656 + 1 for index in range(3)
        ]

    def getrandbits(self, bit_count: int) -> int:
        """`bit_count` is at most 14. Rejection keeps every result equally likely."""
        limit = _OUTPUT_COUNT >> bit_count << bit_count
        while True:
            self._first = first = self._first * 157 % 32363
            self._second = second = self._second * 146 % 31727
            self._third = third = self._third * 142 % 31657
            output = (first - second + third) % _OUTPUT_COUNT
            if output < limit:
                return output & (1 << bit_count) - 1
