"""A job is a generator that yields after every few milliseconds of a Pico's time.

The runtime runs jobs in time slices between frames. The public API runs them to completion.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator
    from typing import TypeVar

    Result = TypeVar("Result")
    Job = Generator[None, None, Result]


def run_to_completion(job: "Job[Result]") -> "Result":
    try:
        while True:
            next(job)
    except StopIteration as stop:
        result: Result = stop.value
        return result


def advance_job(job: "Job[None]") -> bool:
    """Run `job` to its next yield, and return False if it finished instead."""
    # CircuitPython's `next` takes no default, and StopIteration would allocate.
    for _ in job:
        return True
    return False
