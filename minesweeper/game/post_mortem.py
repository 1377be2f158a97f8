"""The post-mortem: what was provable just before the fatal move."""

from ..analysis import MINE, SAFE, UNKNOWN, Analysis, find_counterexample_job
from ..board import Board
from ..palette import CLEAR, HIDDEN, RED
from ..search import ComplexityError
from ..solver import MINE_TOTAL, Solver, create_solver

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..jobs import Job

# No move waits for a post-mortem, so it may take a Pico a minute or two.
_MAX_WORK = 150_000


class Category:
    """The hidden cells with this `verdict` and flag state. The fatal cell's verdict is None.

    No `color_index` is that of a number. On the LEDs, a flag winks over it.
    """

    def __init__(
        self,
        verdict: "str | None",
        is_flagged: bool,
        symbol: str,
        color_index: int,
        description: str,
    ) -> None:
        self.verdict = verdict
        self.is_flagged = is_flagged
        self.symbol = symbol
        self.color_index = color_index
        self.description = description


CATEGORIES = (
    Category(None, False, "!", RED, "The fatal move"),
    Category(SAFE, False, "s", CLEAR, "Safe: you could have revealed this"),
    Category(MINE, False, "X", RED, "Mine: the numbers proved it"),
    Category(UNKNOWN, False, "?", HIDDEN, "Unknown: it could be either"),
    Category(MINE, True, "F", RED, "Right flag: provably a mine"),
    Category(SAFE, True, "w", CLEAR, "Wrong flag: provably safe"),
    Category(UNKNOWN, True, "g", HIDDEN, "Guessed flag: it could be either"),
)
# For the cells without a verdict, flagged or not.
_UNRESOLVED = "UNRESOLVED"
_PENDING = Category(_UNRESOLVED, False, "-", HIDDEN, "Not judged yet")
_BEYOND_LIMIT = Category(_UNRESOLVED, False, "-", HIDDEN, "Not judged: the position is too complex")


class PostMortem:
    """`groups` pairs each category with its mask. `mine_mask` has a mine on the fatal cell.

    After a guess, the layout `mine_mask ^ flip_mask` fits too. Otherwise `flip_mask` is 0.
    `unresolved_mask` has the cells without a verdict. Unless `is_complete`, more will follow.
    """

    PROMISE_NOTE = "The no-guess promise is not evidence"

    def __init__(self, board: Board, fatal_mask: int, solver: Solver, is_complete: bool) -> None:
        self._board = board
        self._fatal_mask = fatal_mask
        self.is_complete = is_complete
        self.unresolved_mask = unresolved_mask = solver.unresolved_mask
        self.proven_mask = board.hidden_mask ^ solver.undecided_mask
        self.flip_mask = flip_mask = solver.counterexample_mask
        self.mine_mask = board.mine_mask ^ (0 if fatal_mask & board.mine_mask else flip_mask)
        unresolved = _BEYOND_LIMIT if is_complete else _PENDING
        if flip_mask:
            self.summary = "You guessed: that could be a mine"
        elif fatal_mask & unresolved_mask:
            self.mine_mask |= fatal_mask
            self.summary = unresolved.description
        else:
            self.summary = "That was provably a mine"
        analysis = Analysis(board, self.proven_mask)
        masks_by_verdict = {
            None: fatal_mask,
            SAFE: analysis.safe_mask & ~fatal_mask,
            MINE: analysis.mine_mask & ~fatal_mask,
            UNKNOWN: solver.undecided_mask & ~(unresolved_mask | fatal_mask),
        }
        masks_by_flag = board.hidden_mask ^ board.flag_mask, board.flag_mask
        self.groups = [
            (category, masks_by_verdict[category.verdict] & masks_by_flag[category.is_flagged])
            for category in CATEGORIES
        ]
        if unresolved_mask & ~fatal_mask:
            self.groups.append((unresolved, unresolved_mask & ~fatal_mask))

    def get_category(self, row: int, col: int) -> "Category | None":
        """Return None for a revealed cell."""
        cell_mask = self._board.grid.get_cell_mask(row, col)
        for category, mask in self.groups:
            if cell_mask & mask:
                return category
        return None

    def explain_cell(self, row: int, col: int) -> str:
        category = self.get_category(row, col)
        if category is None:
            count = self._board.cell(row, col).adjacent
            return f"Revealed: {count or 'no'} mine{'' if count == 1 else 's'} around it"
        return category.description if category.verdict else self.summary

    def find_reason_job(self, cell_mask: int) -> "Job[int | None]":
        """Return the reason for the verdict on a hidden cell, or None if it is beyond the limits.

        For a cell of `proven_mask`, that is the clues of its proof, or 0 if it needs the total.
        For any other, it is the cells where two layouts that both fit differ.
        """
        if cell_mask & self.unresolved_mask:
            return None
        try:
            if cell_mask & self.proven_mask:
                from ..hint import find_proof_job

                return (yield from find_proof_job(self._board, cell_mask))
            if cell_mask == self._fatal_mask:
                return self.flip_mask
            return (yield from find_counterexample_job(create_solver(self._board), cell_mask))
        except ComplexityError:
            return None


def analyze_loss_job(
    board: Board,
    fatal_mask: int,
    get_cursor_mask: "Callable[[], int]" = lambda: 1,
    show_progress: "Callable[[PostMortem], None]" = lambda post_mortem: None,
) -> "Job[PostMortem]":
    """A slow analysis works outwards from the cursor, and shows each batch of verdicts."""
    solver = create_solver(board)
    solver.max_work = _MAX_WORK
    solver.witness_mask = fatal_mask
    shown_mask = 0
    for _ in solver.prove_cells_job(board.hidden_mask, MINE_TOTAL):
        if solver.unresolved_mask:
            solver.focus_mask = get_cursor_mask()
            if solver.unresolved_mask != shown_mask:
                shown_mask = solver.unresolved_mask
                show_progress(PostMortem(board, fatal_mask, solver, False))
        yield
    return PostMortem(board, fatal_mask, solver, True)
