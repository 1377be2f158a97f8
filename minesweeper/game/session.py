"""The live game and every move on it, whichever interface submits the move.

Moves wait in one queue, so input that arrives while the solver is busy keeps its order.
"""

from ..jobs import advance_job
from ..moves import flood_fill, get_forced_flag_mask, reveal_cells
from ..solver import MINE_TOTAL, SINGLE_CLUE, create_solver
from . import events
from .move import CHORD, HINT, TOGGLE_FLAG, UNDO, IllegalMoveError, Move, resolve_move
from .options import AUTOPILOT, LOGIC, LOGIC_CLASSES, PUNISH, Option
from .params import PRESETS, GameParams
from .state import (
    ASSISTED,
    AUTOPILOTED,
    LOSS_UNDONE,
    PAST_OPENING,
    PRINTED,
    RESUMED,
    SEEN,
    SIMPLE,
    UNPUNISHED,
    GameState,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Protocol

    from ..board import Board
    from ..hint import Hint
    from ..jobs import Job
    from .post_mortem import PostMortem

    class BoardSource(Protocol):
        """Supplies the layout for a first reveal at (`row`, `col`)."""

        # True if the player could have seen its layouts before.
        is_repeatable: bool

        def prefetch_board(self, params: GameParams, row: int, col: int, logic: str) -> bool: ...
        def take_board_job(
            self, params: GameParams, row: int, col: int, logic: str
        ) -> Job[Board]: ...


class Session:
    """Owns `game` and `option_values`, which other code only reads.

    `revision` counts the visible changes, so that an interface knows when to redraw.
    """

    def __init__(
        self, game: GameState, option_values: bytearray, board_source: "BoardSource"
    ) -> None:
        self.game = game
        self.option_values = option_values
        self.revision = 0
        self.hint: Hint | None = None
        self.post_mortem: PostMortem | None = None
        self.last_move = Move(HINT)
        self.is_autopilot_running = False
        self._default_board_source = self._board_source = board_source
        self.listeners: list[Callable[[Session, int], None]] = []
        # Cached, because `is_in_progress` allocates and the clock advances in every step.
        self._is_clock_running = game.is_in_progress
        self._jobs: list[Job[None]] = []
        self._background_job: Job[None] | None = None
        if game.board.revealed_mask and not game.is_won:
            game.status_flags |= RESUMED
        if game.fatal_mask:
            self.start_background_job(self._analyze_loss_job())
        elif self._is_clock_running and self.get_option(AUTOPILOT):
            self._jobs.append(self._run_autopilot_job())

    @property
    def is_busy(self) -> bool:
        return bool(self._jobs)

    @property
    def is_generating(self) -> bool:
        return self.is_busy and not self.game.board.revealed_mask

    @property
    def logic(self) -> str:
        """The class of the next board. The autopilot alone would win a simple one."""
        return "advanced" if self.get_option(AUTOPILOT) else LOGIC_CLASSES[self.get_option(LOGIC)]

    @property
    def rule_set(self) -> int:
        """The status flags that a move under the current options sets."""
        return UNPUNISHED * (not self.get_option(PUNISH)) | AUTOPILOTED * self.get_option(AUTOPILOT)

    def add_listener(self, listener: "Callable[[Session, int], None]") -> None:
        """Listeners receive the session and one of `events`, in the order they were added."""
        self.listeners.append(listener)

    def get_option(self, option: Option) -> int:
        return self.option_values[option.index]

    def set_option(self, option: Option, value: int) -> None:
        self.option_values[option.index] = value
        self._notify_listeners(
            events.OPTION_CHANGED if option.group else events.HIDDEN_OPTION_CHANGED
        )
        if option is AUTOPILOT:
            self._jobs.append(self._run_autopilot_job())

    def start_game(self, params: GameParams, board_source: "BoardSource | None" = None) -> None:
        """Discard the current game and its queued moves. The source defaults to the session's."""
        if not board_source and params not in PRESETS:
            from .levels import clamp_params

            params = clamp_params(params)
        if self._is_clock_running:
            self._notify_listeners(events.GAME_ABANDONED)
        self._cancel_jobs()
        self.game = GameState(params)
        self._board_source = board_source or self._default_board_source
        self._commit_change(events.GAME_STARTED)

    def submit_move(self, move: Move) -> None:
        """Queue `move`. A legal UNDO applies at once instead, and cancels the post-mortem."""
        game = self.game
        if move.kind == UNDO and game.fatal_mask:
            self._cancel_jobs()
            game.fatal_mask = 0
            game.status_flags |= ASSISTED | LOSS_UNDONE
            self._commit_change(events.UNDONE)
        else:
            self._jobs.append(self._apply_move_job(move))

    def cancel_generation(self) -> None:
        """Withdraw a first reveal that is waiting for its board."""
        if not self.is_generating:
            return
        if self._board_source is self._default_board_source:
            self._cancel_jobs()
        else:
            # A game ID may have a size that cannot be generated, which this clamps.
            self.start_game(self.game.params)

    def start_background_job(self, job: "Job[None]") -> None:
        """Replace the job that no move waits for. An undo or a new game cancels it."""
        self._background_job = job

    def reject_move(self) -> None:
        """Give the feedback for a press that has no effect."""
        self._notify_listeners(events.MOVE_REJECTED)

    def move_cursor(self, row: int, col: int) -> None:
        self.game.row = row
        self.game.col = col

    def advance_clock(self, elapsed_ms: int, is_board_shown: bool = True) -> None:
        """The clock runs whenever the player can see the board: on a display, or in a printout."""
        if self._is_clock_running and (is_board_shown or self.game.status_flags & PRINTED):
            self.game.elapsed_ms += elapsed_ms

    def mark_board_printed(self) -> None:
        if self.game.board.revealed_mask:
            self.game.status_flags |= PRINTED

    def mark_layout_seen(self) -> None:
        if self._is_clock_running:
            self.game.status_flags |= SEEN
            self._notify_listeners(events.LAYOUT_DISCLOSED)

    def reset_records(self) -> None:
        self._notify_listeners(events.RECORDS_RESET)

    def suspend_clock(self) -> None:
        """Announce that the player has left, so that the cursor and the clock are saved."""
        if self._is_clock_running:
            self._notify_listeners(events.CLOCK_SUSPENDED)

    def run_job_step(self) -> bool:
        """Advance the first queued job or else the background job. False if there is neither."""
        if self._jobs:
            if not advance_job(self._jobs[0]):
                self._jobs.pop(0)
        elif not self._background_job:
            return False
        elif not advance_job(self._background_job):
            self._background_job = None
        return True

    def run_prefetch_step(self) -> bool:
        """Advance the generation of a board for the cursor, and return False if there is none."""
        game = self.game
        if game.board.revealed_mask:
            return False
        return self._board_source.prefetch_board(game.params, game.row, game.col, self.logic)

    def _cancel_jobs(self) -> None:
        self._jobs.clear()
        self.post_mortem = self._background_job = None
        self.is_autopilot_running = False

    def _apply_move_job(self, move: Move) -> "Job[None]":
        game = self.game
        try:
            target_mask = resolve_move(game, move)
        except IllegalMoveError:
            # A press that was overtaken by an earlier move is no mistake of the player's.
            if not (game.is_over or move.is_quiet or move.kind == TOGGLE_FLAG):
                self.reject_move()
            return
        self.last_move = move
        board = game.board
        if move.kind == TOGGLE_FLAG or (
            move.kind == CHORD and get_forced_flag_mask(board, move.row, move.col)
        ):
            game.board = board.copy_with_masks(board.revealed_mask, board.flag_mask ^ target_mask)
            game.move_count += 1
            self._commit_change(events.FLAGGED)
        elif move.kind == HINT:
            yield from self._give_hint_job()
        elif move.kind != UNDO:
            yield from self._reveal_cells_job(target_mask, move)

    def _give_hint_job(self) -> "Job[None]":
        from ..hint import find_cancellable_hint_job

        yield
        game = self.game
        hint = yield from find_cancellable_hint_job(
            game.board, game.cursor_mask, lambda: len(self._jobs) > 1
        )
        if hint:
            game.status_flags |= ASSISTED
            game.row, game.col = game.grid.get_position(hint.cell_mask)
            self._commit_change(events.HINT_FOUND)
            self.hint = hint
        elif len(self._jobs) == 1:
            self.reject_move()

    def _reveal_cells_job(self, target_mask: int, move: Move) -> "Job[None]":
        game = self.game
        board = game.board
        game.status_flags |= self.rule_set
        if board.revealed_mask:
            if not game.status_flags & PAST_OPENING:
                # Flags can hold back a part of the opening, and revealing that is no deduction.
                safe_mask = game.grid.full_mask ^ board.mine_mask
                opening_mask = flood_fill(
                    game.grid, board.mine_mask, board.revealed_mask, safe_mask
                )
                game.status_flags |= PAST_OPENING if target_mask & ~opening_mask else 0
            fatal_mask = target_mask & board.mine_mask
            if not fatal_mask and self.get_option(PUNISH):
                solver = create_solver(board)
                safe_mask = yield from solver.prove_cells_job(target_mask, MINE_TOTAL)
                # A cell beyond the solver's limits is not known to be a guess.
                fatal_mask = target_mask ^ safe_mask ^ solver.unresolved_mask
            if fatal_mask:
                game.fatal_mask = fatal_mask & -fatal_mask
                game.row, game.col = game.grid.get_position(game.fatal_mask)
                game.move_count += 1
                self._commit_change(events.LOST)
                self.start_background_job(self._analyze_loss_job())
                return
        else:
            source = self._board_source
            logic = self.logic
            layout = yield from source.take_board_job(game.params, move.row, move.col, logic)
            game.status_flags |= SEEN * source.is_repeatable | SIMPLE * (logic == "simple")
            game.first_cell = move.row, move.col
            board = layout.copy_with_masks(0, board.flag_mask)
        game.board = reveal_cells(board, target_mask)
        game.move_count += 1
        self._commit_change(events.WON if game.is_won else events.REVEALED)
        yield
        yield from self._run_autopilot_job()

    def _run_autopilot_job(self) -> "Job[None]":
        """Play, in rounds, the cells that single clues decide. The player's flags are ignored."""
        game = self.game
        while self.get_option(AUTOPILOT) and game.is_in_progress:
            board = game.board
            proven_mask = create_solver(board).propagate_constraints(SINGLE_CLUE)
            safe_mask = proven_mask & ~board.mine_mask
            flag_mask = (board.flag_mask | proven_mask) ^ safe_mask
            if not safe_mask and flag_mask == board.flag_mask:
                break
            self.is_autopilot_running = True
            yield
            board = board.copy_with_masks(board.revealed_mask, flag_mask)
            yield
            game.board = reveal_cells(board, safe_mask)
            game.status_flags |= self.rule_set
            if not game.is_won:
                self._commit_change()
                yield
        if self.is_autopilot_running:
            self._commit_change(events.WON if game.is_won else events.AUTOPILOT_STOPPED)
            self.is_autopilot_running = False

    def _analyze_loss_job(self) -> "Job[None]":
        from .post_mortem import analyze_loss_job

        yield
        game = self.game
        job = analyze_loss_job(
            game.board, game.fatal_mask, lambda: game.cursor_mask, self._show_post_mortem
        )
        self._show_post_mortem((yield from job))

    def _show_post_mortem(self, post_mortem: "PostMortem") -> None:
        self.post_mortem = post_mortem
        self._commit_change()

    def _commit_change(self, event: "int | None" = None) -> None:
        """Without `event`, the change is shown but not saved, because a restart repeats it."""
        self.revision += 1
        self.hint = None
        self._is_clock_running = self.game.is_in_progress
        if event is not None:
            self._notify_listeners(event)

    def _notify_listeners(self, event: int) -> None:
        for listener in self.listeners:
            listener(self, event)
