"""Where a push or a jump takes the cursor. It depends only on what the player can see."""

from ..inputs import PUSH, REPEAT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from .screen import ScreenContext

    Offset = tuple[int, int]
    # Takes a row and a column. It returns None for a cell that is off the board or out of view.
    FinishedTest = Callable[[int, int], bool | None]

# A jump takes the cells within this distance as one stretch.
_STRETCH_RADIUS = 3
# A cell to the side counts as this many ahead, so that a push tends to go straight.
_SIDE_COST = 2
_NO_COST = 1000
_ANY_DIRECTION = (0, 0)


def resolve_push(
    is_finished: "FinishedTest",
    row: int,
    col: int,
    direction: "Offset",
    step_direction: "Offset | None",
) -> "tuple[Offset, Offset | None]":
    """Return the offset of a push, and the next `step_direction`, in which a push skips nothing.

    That is straight back after a skip, and then any direction for as long as the steps land on
    finished cells. So every cell can be reached.
    """
    row_delta, col_delta = direction
    if step_direction in (direction, _ANY_DIRECTION):
        return direction, _ANY_DIRECTION if is_finished(row + row_delta, col + col_delta) else None
    offset = _find_skip_offset(is_finished, row, col, row_delta, col_delta)
    return offset, None if offset == direction else (-row_delta, -col_delta)


def _find_skip_offset(
    is_finished: "FinishedTest", row: int, col: int, row_delta: int, col_delta: int
) -> "Offset":
    """Return the offset of the nearest unfinished cell that is less than 45° from the direction.

    With none in view, it is the last cell in view straight ahead, or one step off the board.
    """
    best_offset = row_delta, col_delta
    best_cost = _NO_COST
    distance = 1
    while distance < best_cost:
        ahead_row, ahead_col = row_delta * distance, col_delta * distance
        if is_finished(row + ahead_row, col + ahead_col) is None:
            break
        if best_cost == _NO_COST:
            best_offset = ahead_row, ahead_col
        for side in range(distance):
            # Beside an axis, the cells spread across it. Beside a diagonal, they fall back on it.
            for offset in (
                (ahead_row - side * (row_delta or 1), ahead_col)
                if col_delta
                else (ahead_row, -side),
                (ahead_row, ahead_col - side * (col_delta or -1))
                if row_delta
                else (side, ahead_col),
            ):
                cost = distance + _SIDE_COST * side
                if cost < best_cost and is_finished(row + offset[0], col + offset[1]) is False:
                    best_offset = offset
                    best_cost = cost
        distance += 1
    return best_offset


class Travel:
    """A push skips the cells of `finished_mask` (see `resolve_push`). A held stick steps."""

    def __init__(self, context: "ScreenContext") -> None:
        self._context = context
        self.reset_state()

    def reset_state(self) -> None:
        """Call after each change of the game."""
        self.finished_mask = self._context.session.game.get_finished_mask()
        self._visited_mask = 0
        self._step_direction: Offset | None = None
        self._origin: tuple[int, int, int, int, Offset | None] | None = None

    def push_cursor(self, row_delta: int, col_delta: int, kind: int) -> None:
        context = self._context
        game = context.session.game
        viewport = context.viewport
        if kind == PUSH:
            self._origin = game.row, game.col, viewport.top, viewport.left, self._step_direction
            self._first_direction = row_delta, col_delta
        elif kind != REPEAT and self._origin:
            # The first axis may have skipped, so the diagonal starts again from before it.
            row, col, viewport.top, viewport.left, self._step_direction = self._origin
            context.session.move_cursor(row, col)
            row_delta = row_delta or self._first_direction[0]
            col_delta = col_delta or self._first_direction[1]

        offset = row_delta, col_delta
        if kind == REPEAT:
            self._step_direction = None
        else:
            offset, self._step_direction = resolve_push(
                self._is_finished, game.row, game.col, offset, self._step_direction
            )
        context.step_cursor(offset[0], offset[1], kind == REPEAT)

    def jump_cursor(self) -> bool:
        """Go to the nearest unsolved stretch that no jump has visited since the last move."""
        context = self._context
        game = context.session.game
        grid = game.grid
        cursor_mask = game.cursor_mask
        if not game.is_in_progress:
            return False
        unsolved_mask = game.get_unsolved_mask()
        unfinished_mask = grid.full_mask ^ self.finished_mask
        # Landing on a number is best, since a second B sets no flag there.
        number_mask = game.board.revealed_mask & grid.dilate_mask(unsolved_mask)
        target_mask = number_mask or unsolved_mask or unfinished_mask
        stretch_mask = grid.expand_mask(cursor_mask, _STRETCH_RADIUS)
        if cursor_mask & unfinished_mask & grid.dilate_mask(target_mask):
            self._visited_mask |= stretch_mask
        if not target_mask & ~self._visited_mask:
            self._visited_mask = 0
            target_mask = target_mask & ~stretch_mask or target_mask & ~cursor_mask
        target_mask &= ~self._visited_mask
        if not target_mask:
            return False
        target_mask = grid.find_nearest_cell(target_mask, cursor_mask)
        context.session.move_cursor(*grid.get_position(target_mask))
        context.viewport.center_on_cursor()
        self._step_direction = None
        self._origin = None
        return True

    def _is_finished(self, row: int, col: int) -> "bool | None":
        viewport = self._context.viewport
        grid = viewport.game.grid
        if (
            0 <= row < grid.height
            and 0 <= col < grid.width
            and 0 <= row - viewport.top < viewport.height
            and 0 <= col - viewport.left < viewport.width
        ):
            return bool(self.finished_mask >> row * grid.stride + col & 1)
        return None
