"""What the pointer, the keys and the buttons of the Board view do."""

from js import window

from minesweeper.game.known_boards import retry_game
from minesweeper.game.move import CHORD, HINT, REVEAL, TOGGLE_FLAG, UNDO, Move

from .dom import DIRECTIONS_BY_KEY, bind_click, get_element, get_game_key, set_pressed
from .field_pointer import CHORD_ONLY, PRIMARY, SECONDARY, FieldPointer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Protocol

    from .app import App
    from .dom import Event
    from .field import Field
    from .replay_player import ReplayPlayer

    class View(Protocol):
        """Implemented by `BoardView`."""

        field: Field
        player: ReplayPlayer

        def take_focus(self) -> None: ...
        def set_subject(self, position: tuple[int, int] | None) -> None: ...
        def set_pressed_mask(self, mask: int) -> None: ...
        def open_replay(self) -> None: ...


# More than any board's side or any replay's step count, so that a key reaches the end of either.
_MAX_OFFSET = 10_000
# As (row_delta, col_delta) on the screen.
_OFFSETS_BY_DIRECTION = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
_OFFSETS_BY_KEY = {
    "pageup": (-_MAX_OFFSET, 0),
    "pagedown": (_MAX_OFFSET, 0),
    "home": (0, -_MAX_OFFSET),
    "end": (0, _MAX_OFFSET),
}
_OFFSETS_BY_KEY.update(
    {key: _OFFSETS_BY_DIRECTION[direction] for key, direction in DIRECTIONS_BY_KEY.items()}
)
_ACTIONS_BY_KEY = {" ": PRIMARY, "enter": PRIMARY, "f": SECONDARY}


class BoardCommands:
    def __init__(self, app: "App", view: "View") -> None:
        self._app = app
        self._view = view
        self._pointer = FieldPointer(view.field, self)
        self._is_flag_mode = False
        self._commands_by_key: dict[str, Callable[[], None]] = {}
        for element_id, key, command in (
            ("new-game", "n", self._start_new_game),
            ("hint", "h", self._request_hint),
            ("undo", "u", self._undo_move),
            ("retry", "r", self._retry_board),
            ("replay", "p", view.open_replay),
            ("replay-close", "escape", self._cancel_activity),
        ):
            self._commands_by_key[key] = command
            bind_click(element_id, command)
        bind_click("flag-mode", self._toggle_flag_mode)
        bind_click("zoom", lambda: self._set_zoom(not app.preferences.get_value("zoom", False)))
        get_element("board-view").addEventListener("click", self._release_button_focus)
        window.addEventListener("keydown", self._handle_key_down)
        self._show_zoom()

    def handle_action(self, action: int, position: tuple[int, int]) -> None:
        """With the flag toggle on, the primary and secondary actions swap."""
        can_chord = action != SECONDARY
        if self._is_flag_mode and action != CHORD_ONLY and self._app.session.game.is_in_progress:
            action = SECONDARY if action == PRIMARY else PRIMARY
        self._act_on_cell(action, position, can_chord)

    def handle_hover(self, position: "tuple[int, int] | None", action: "int | None") -> None:
        view = self._view
        game = self._app.session.game
        view.set_pressed_mask(0)
        if view.player.replay:
            return
        if position and not (game.board.revealed_mask or self._app.session.is_busy):
            # The board is generated for the cursor, so it is often ready before the click.
            self._app.session.move_cursor(*position)
        if position and game.fatal_mask:
            view.set_subject(position)
        elif position and action is not None and not game.is_over:
            board = game.board
            mask = game.grid.get_cell_mask(*position)
            if mask & board.revealed_mask:
                mask = game.grid.get_neighborhood_mask(mask)
            view.set_pressed_mask(mask & board.hidden_mask & ~board.flag_mask)
        self._app.run_step()

    def _act_on_cell(self, action: int, position: tuple[int, int], can_chord: bool) -> None:
        def submit_move() -> None:
            session = self._app.session
            game = session.game
            if game.fatal_mask:
                self._view.set_subject(position)
                return
            session.move_cursor(*position)
            if game.grid.get_cell_mask(*position) & game.board.revealed_mask:
                if can_chord:
                    session.submit_move(Move(CHORD, position[0], position[1], True))
            elif action != CHORD_ONLY and not session.is_generating:
                kind = REVEAL if action == PRIMARY else TOGGLE_FLAG
                session.submit_move(Move(kind, position[0], position[1], True))

        self._view.set_pressed_mask(0)
        if not self._view.player.replay:
            self._app.run_command(submit_move)

    def _handle_key_down(self, event: "Event") -> None:
        key = get_game_key(event) if self._app.view_name == "board" else ""
        player = self._view.player
        game = self._app.session.game
        if key in _OFFSETS_BY_KEY:
            row_delta, col_delta = _OFFSETS_BY_KEY[key]
            if player.replay:
                player.skip_steps(col_delta - 10 * row_delta)
            else:
                self._move_cursor(row_delta, col_delta)
        elif key in _ACTIONS_BY_KEY:
            if not event.repeat:
                player.toggle_pause()
                self._act_on_cell(_ACTIONS_BY_KEY[key], (game.row, game.col), key != "f")
        elif key in self._commands_by_key:
            self._commands_by_key[key]()
        else:
            return
        event.preventDefault()

    def _move_cursor(self, row_delta: int, col_delta: int) -> None:
        view = self._view
        session = self._app.session
        game = session.game
        if view.field.is_transposed:
            row_delta, col_delta = col_delta, row_delta
        row = min(max(game.row + row_delta, 0), game.grid.height - 1)
        col = min(max(game.col + col_delta, 0), game.grid.width - 1)
        session.move_cursor(row, col)
        view.set_subject(None)
        view.take_focus()
        view.field.scroll_to_cell(row, col)
        self._app.run_step()

    def _release_button_focus(self, event: "Event") -> None:
        """After a pointer's click on a button, Space must play, and not press it again."""
        if event.detail and window.document.activeElement.matches("#board-view button"):
            self._view.take_focus()

    def _start_new_game(self) -> None:
        app = self._app
        app.confirm_new_game(lambda: app.session.start_game(app.session.game.params))

    def _request_hint(self) -> None:
        def take_hint() -> None:
            app.session.submit_move(Move(HINT))
            self._view.take_focus()

        app = self._app
        if app.session.game.is_in_progress and not self._view.player.replay:
            app.confirm_untimed("A hinted game sets none.", "Show a safe cell", take_hint)

    def _undo_move(self) -> None:
        app = self._app
        if app.session.game.fatal_mask and not self._view.player.replay:
            app.run_command(lambda: app.session.submit_move(Move(UNDO)))
            self._view.take_focus()

    def _retry_board(self) -> None:
        app = self._app
        if app.session.game.board.revealed_mask:
            app.confirm_new_game(lambda: retry_game(app.session))

    def _cancel_activity(self) -> None:
        """Close a replay, or stop a generation."""
        self._view.player.set_replay(None)
        self._view.take_focus()
        self._app.session.cancel_generation()
        self._app.run_step()

    def _toggle_flag_mode(self) -> None:
        self._is_flag_mode = not self._is_flag_mode
        set_pressed("flag-mode", self._is_flag_mode)

    def _set_zoom(self, is_zoomed: bool) -> None:
        self._app.preferences.set_value("zoom", is_zoomed)
        self._show_zoom()
        game = self._app.session.game
        if not self._view.player.replay:
            self._view.field.scroll_to_cell(game.row, game.col)

    def _show_zoom(self) -> None:
        is_zoomed = self._app.preferences.get_value("zoom", False)
        get_element("board-view").classList.toggle("zoomed", is_zoomed)
        set_pressed("zoom", is_zoomed)
