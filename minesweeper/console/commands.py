"""The console's commands: their table, and the handlers that apply them to a session."""

from ..game.levels import parse_level
from ..game.move import (
    ALREADY_REVEALED,
    CHORD,
    FLAG_ON_REVEALED,
    GAME_OVER,
    HINT,
    NO_BOARD_YET,
    NOTHING_TO_CHORD,
    NOTHING_TO_UNDO,
    REVEAL,
    REVEAL_ON_FLAG,
    TOGGLE_FLAG,
    UNDO,
    IllegalMoveError,
    Move,
    resolve_move,
)
from ..game.params import GameParams
from ..game.session import Session
from .formatting import format_board, format_coordinates, format_post_mortem, format_sentence

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..game.archive import Archive
    from ..jobs import Job

    Handler = Callable[["CommandHandler", list[str]], Job[None] | None]
    # The command's names, the states that accept it, whether it takes arguments, and its handler.
    Command = tuple[tuple[str, ...], int, bool, Handler]

# `extra_commands` handles these, in any state.
_EXTRA_COMMAND_NAMES = "? help id load logic puzzle replay retry stats"

# `{0}` stands for the cell's coordinates.
_ILLEGAL_MOVE_TEXTS = {
    NOTHING_TO_UNDO: "Only a fatal move can be taken back.",
    GAME_OVER: "The game is over.",
    NO_BOARD_YET: "Reveal any cell: the first is free.",
    NOTHING_TO_CHORD: (
        "A chord needs a number with that many flags or hidden cells, and work left to do."
    ),
    FLAG_ON_REVEALED: "{0} is revealed, so it cannot be flagged.",
    ALREADY_REVEALED: "{0} is already revealed.",
    REVEAL_ON_FLAG: "{0} is flagged. To reveal it, first unflag it with {0} F.",
}

# The states of the console, as bits.
_PLAYING = 1
_WON = 2
_LOST = 4
_CHOOSING_LEVEL = 8

# After this many steps, a loss is printed with the verdicts so far, so that the prompt returns.
_MAX_ANALYSIS_STEPS = 500


class CommandError(Exception):
    """A line that changes nothing. The message gives the cause."""


class CommandHandler:
    """With `default_params` None, a new game asks for its level. `on_move` precedes each move."""

    def __init__(
        self,
        session: Session,
        archive: "Archive",
        write_text: "Callable[[str], object]",
        default_params: "GameParams | None",
        on_move: "Callable[[], None]",
    ) -> None:
        self._session = session
        self._archive = archive
        self._write_text = write_text
        self._default_params = default_params
        self._on_move = on_move
        self.is_choosing_level = False
        self.is_closed = False
        self._can_cancel = False
        # The session's revision when the board was last printed.
        self.printed_revision = session.revision

    def dispatch_command(self, tokens: list[str]) -> "Job[None] | None":
        """Apply a non-empty line, and return any job that remains. May raise CommandError."""
        game = self._session.game
        state = _LOST if game.fatal_mask else _WON if game.is_won else _PLAYING
        if self.is_choosing_level:
            state = _CHOOSING_LEVEL
        name, arguments = tokens[0], tokens[1:]
        for names, states, takes_arguments, handler in _COMMANDS:
            if name in names and state & states and (takes_arguments or not arguments):
                return handler(self, arguments)
        if ":" in name and "x" in name:
            return self._run_extra_command_job(["load"] + tokens)
        if name in _EXTRA_COMMAND_NAMES.split():
            return self._run_extra_command_job(tokens)
        if state == _CHOOSING_LEVEL:
            if self._can_cancel and (
                tokens[-1] in ("r", "f") or name in ("board", "hint", "chord")
            ):
                self.is_choosing_level = False
                return self.dispatch_command(tokens)
            return self.start_game(tokens)
        if state != _PLAYING:
            raise CommandError("The game is over: answer new game or quit.")
        if name in ("why", "back"):
            raise CommandError(f"{name} works only after a loss.")
        return self._reveal_or_flag(tokens)

    def write_line(self, line: str) -> None:
        self._write_text(line + "\n")

    def start_game(self, arguments: list[str]) -> "Job[None] | None":
        params = self._default_params
        text = " ".join([argument for argument in arguments if argument != "game"])
        if text:
            try:
                params = parse_level(text)
            except ValueError as error:
                raise CommandError(format_sentence(error)) from None
        self.is_choosing_level = params is None
        if params is None:
            return None
        self._session.start_game(params)
        return self.print_board_job()

    def print_board_job(self, arguments: object = None) -> "Job[None]":
        session = self._session
        while session.is_busy:
            yield
        for _ in range(_MAX_ANALYSIS_STEPS):
            if not session.game.fatal_mask or (
                session.post_mortem and session.post_mortem.is_complete
            ):
                break
            yield
        # The stick can change the game between two lines, so everything is read first.
        self.printed_revision = session.revision
        session.mark_board_printed()
        game = session.game
        if session.post_mortem:
            lines = format_post_mortem(game.board, game.fatal_mask, session.post_mortem)
            summary = ""
        elif game.fatal_mask:
            lines = format_board(game.board, ((game.fatal_mask, "!"),))
            summary = "You lost. The analysis is still running, but back and new work now."
        elif game.is_won:
            from ..game.results import format_performance, format_win

            time = format_win(game, self._archive.records.is_new_best)
            lines = format_board(game.board, ((game.board.mine_mask, "F"),))
            summary = f"You won {time}\n{format_performance(game)}"
        else:
            lines = format_board(game.board)
            summary = f"Mines left: {game.remaining_mine_count}"
        for line in lines:
            self.write_line(line)
            yield
        if summary:
            self.write_line(summary)

    def _request_new_game(self, arguments: list[str]) -> "Job[None] | None":
        job = self.start_game(arguments)
        self._can_cancel = True
        if self.is_choosing_level:
            self.write_line("Type cancel to keep this game.")
        return job

    def _cancel_question(self, arguments: list[str]) -> "Job[None]":
        self.is_choosing_level = False
        return self.print_board_job()

    def _run_extra_command_job(self, tokens: list[str]) -> "Job[None]":
        game = self._session.game
        name, arguments = tokens[0], tokens[1:]
        try:
            if name in ("replay", "stats"):
                from .record_commands import print_records_job

                yield from print_records_job(self._archive, self.write_line, name, arguments)
            else:
                from .extra_commands import ExtraCommands

                yield from ExtraCommands(self._session, self.write_line).run_command_job(
                    name, arguments
                )
        except ValueError as error:
            raise CommandError(format_sentence(error)) from None
        if self._session.game is not game:
            self.is_choosing_level = False
            yield from self.print_board_job()

    def _close_console(self, arguments: list[str]) -> None:
        self.is_choosing_level = False
        self.is_closed = True
        self.write_line("Goodbye.")

    def _explain_cell_job(self, arguments: list[str]) -> "Job[None]":
        session = self._session
        row, col = self._parse_position(arguments)
        game = session.game
        cell_mask = game.grid.get_cell_mask(row, col) & game.board.hidden_mask
        post_mortem = session.post_mortem
        while not post_mortem or (
            cell_mask & post_mortem.unresolved_mask and not post_mortem.is_complete
        ):
            if not session.game.fatal_mask:
                return
            if post_mortem:
                # The analysis takes the cell under the cursor next.
                session.move_cursor(row, col)
            yield
            post_mortem = session.post_mortem
        text = post_mortem.explain_cell(row, col) + "."
        reason_mask = (yield from post_mortem.find_reason_job(cell_mask)) if cell_mask else None
        if reason_mask is not None:
            cells = format_coordinates(game.grid, reason_mask)
            if not cell_mask & post_mortem.proven_mask:
                text += f" Two layouts fit, and differ at {cells}. {post_mortem.PROMISE_NOTE}."
            else:
                text += (
                    f" Look at the numbers at {cells}." if cells else " The mine count is the key."
                )
        self.write_line(text)

    def _undo_fatal_move(self, arguments: list[str]) -> "Job[None]":
        self._submit_move(Move(UNDO))
        return self.print_board_job()

    def _chord_cell(self, arguments: list[str]) -> "Job[None]":
        self._submit_move(Move(CHORD, *self._parse_position(arguments)))
        return self.print_board_job()

    def _reveal_or_flag(self, tokens: list[str]) -> "Job[None]":
        if len(tokens) != 3:
            raise CommandError(
                "A move is <x> <y> <R/F>, such as 5 2 R. Type help for other commands."
            )
        row, col = self._parse_position(tokens[:2])
        if tokens[2] not in ("r", "f"):
            raise CommandError(f'The mode must be R to reveal or F to flag, not "{tokens[2]}".')
        self._submit_move(Move(REVEAL if tokens[2] == "r" else TOGGLE_FLAG, row, col))
        return self.print_board_job()

    def _print_hint_job(self, arguments: list[str]) -> "Job[None]":
        session = self._session
        self._submit_move(Move(HINT))
        while session.is_busy:
            yield
        hint = session.hint
        if hint:
            self.printed_revision = session.revision
            game = session.game
            verdict = "is safe, so its flag is wrong" if hint.is_wrong_flag else "is safe"
            proof = f"The mine count is the key: {game.remaining_mine_count} left"
            if hint.clue_mask:
                proof = "Look at the numbers at " + format_coordinates(game.grid, hint.clue_mask)
            self.write_line(f"{format_coordinates(game.grid, hint.cell_mask)} {verdict}. {proof}.")
        elif not session.game.is_over:
            self.write_line("No safe cell was found.")

    def _submit_move(self, move: Move) -> None:
        session = self._session
        try:
            resolve_move(session.game, move)
        except IllegalMoveError as error:
            text = _ILLEGAL_MOVE_TEXTS[error.args[0]]
            raise CommandError(text.format(f"{move.col + 1} {move.row + 1}")) from None
        self._on_move()
        if move.kind not in (HINT, UNDO):
            session.move_cursor(move.row, move.col)
        session.submit_move(move)

    def _parse_position(self, tokens: list[str]) -> tuple[int, int]:
        if len(tokens) != 2:
            raise CommandError("Name one cell, by its column and then its row: 5 2.")
        grid = self._session.game.grid
        col = _parse_coordinate("x", tokens[0], grid.width)
        return _parse_coordinate("y", tokens[1], grid.height), col


_IN_GAME = _PLAYING | _WON | _LOST
_COMMANDS: "tuple[Command, ...]" = (
    (("quit", "q", "exit"), _IN_GAME | _CHOOSING_LEVEL, False, CommandHandler._close_console),
    (("new",), _IN_GAME, True, CommandHandler._request_new_game),
    # One stray letter must not abandon a game.
    (("n",), _WON | _LOST, True, CommandHandler._request_new_game),
    (("cancel", "back", "no"), _CHOOSING_LEVEL, False, CommandHandler._cancel_question),
    (("board",), _IN_GAME, True, CommandHandler.print_board_job),
    (("hint",), _PLAYING, False, CommandHandler._print_hint_job),
    (("chord",), _PLAYING, True, CommandHandler._chord_cell),
    (("why",), _LOST, True, CommandHandler._explain_cell_job),
    (("back",), _LOST, False, CommandHandler._undo_fatal_move),
)


def _parse_coordinate(axis: str, token: str, maximum: int) -> int:
    """Return the 0-based index for a typed coordinate from 1 to `maximum`."""
    if not (token[1:] if token[0] in "+-" else token).isdigit():
        raise CommandError(f'{axis} must be a number, not "{token}".')
    if not 1 <= int(token) <= maximum:
        raise CommandError(f"{axis} is out of range: {token} is not from 1 to {maximum}.")
    return int(token) - 1
