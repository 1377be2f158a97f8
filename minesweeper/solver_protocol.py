"""The interface of `Solver` for the modules that it loads on demand. Only for type checking."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Protocol

    from .grid import Grid
    from .jobs import Job
    from .search import CounterexampleSearch

    class SolverProtocol(Protocol):
        grid: Grid
        layout_mask: int
        clue_mask: int
        mine_mask: int
        safe_mask: int
        max_bytes: int
        max_work: int
        work_count: int
        is_logical: bool
        witness_mask: int
        counterexample_mask: int
        focus_mask: int
        unresolved_mask: int
        has_exceeded_limit: bool

        def __init__(
            self, grid: Grid, mine_mask: int, hidden_mask: int, clue_mask: int
        ) -> None: ...
        @property
        def undecided_mask(self) -> int: ...
        def propagate_constraints(self) -> int: ...
        def propagate_pairs(self) -> int: ...
        def mark_proven(self, mask: int) -> int: ...
        def create_search(self, step_budget: int = 0) -> CounterexampleSearch: ...
        def search_cells_job(
            self,
            search: CounterexampleSearch,
            pending_mask: int,
            keep_total: bool,
            stop_early: bool,
        ) -> Job[int]: ...
