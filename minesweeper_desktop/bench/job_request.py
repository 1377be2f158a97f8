"""A solver job, in the form that the probe on the Pico reads."""

from typing import NamedTuple


class JobRequest(NamedTuple):
    """The `kind` of a generation is its logic class."""

    kind: str
    params_code: int
    cell_mask: int
    mine_mask: int = 0
    revealed_mask: int = 0

    def __str__(self) -> str:
        return " ".join([self.kind, *(f"{number:x}" for number in self[1:])])
