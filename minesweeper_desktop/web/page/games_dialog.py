"""The dialog that starts a level, a custom size, a puzzle or a game ID."""

from minesweeper.console.formatting import format_sentence
from minesweeper.game.known_boards import MAX_PUZZLE_NUMBER, start_puzzle
from minesweeper.game.levels import parse_level
from minesweeper.game.params import MAX_HEIGHT, MAX_WIDTH, MIN_SIDE, PRESETS

from .dom import append_element, bind_click, get_element, set_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .app import App
    from .dom import Element, Event
    from .sharing import Sharing

_CUSTOM_IDS = ("custom-width", "custom-height", "custom-mines")


class GamesDialog:
    def __init__(self, app: "App", sharing: "Sharing") -> None:
        self._app = app
        self._sharing = sharing
        self._radio_buttons = [
            _add_level(params.name, f"{params.width}×{params.height}, {params.mine_count} mines")
            for params in PRESETS
        ]
        self._custom_button = _add_level("custom", f"Up to {MAX_WIDTH}×{MAX_HEIGHT}")
        for element_id, maximum in zip(_CUSTOM_IDS, (MAX_WIDTH, MAX_HEIGHT)):
            get_element(element_id).min = MIN_SIDE
            get_element(element_id).max = maximum
        get_element("puzzle-number").max = MAX_PUZZLE_NUMBER
        bind_click("open-games", self._open_dialog)
        bind_click("daily", sharing.start_daily_puzzle)
        get_element("levels").addEventListener("change", lambda event: self._update_custom_fields())
        get_element("level-form").addEventListener("submit", self._start_level)
        get_element("id-form").addEventListener("submit", self._open_game_id)

    def _open_dialog(self) -> None:
        params = self._app.session.game.params
        is_preset = params in PRESETS
        button = self._radio_buttons[PRESETS.index(params)] if is_preset else self._custom_button
        button.checked = True
        for element_id, value in zip(_CUSTOM_IDS, (params.width, params.height, params.mine_count)):
            get_element(element_id).value = value
        get_element("puzzle-number").value = get_element("game-id").value = ""
        self._update_custom_fields()
        _show_error("")
        get_element("games").showModal()
        button.focus()

    def _update_custom_fields(self) -> None:
        get_element("custom").disabled = not self._custom_button.checked

    def _start_level(self, event: "Event") -> None:
        """The browser has already checked that each number is whole and in its range."""
        event.preventDefault()
        app = self._app
        text = get_element("level-form").elements.level.value
        if self._custom_button.checked:
            text = " ".join([str(get_element(name).valueAsNumber) for name in _CUSTOM_IDS])
        try:
            params = parse_level(text)
        except ValueError as error:
            _show_error(format_sentence(error))
            return
        puzzle_input = get_element("puzzle-number")
        if puzzle_input.value:
            number = int(puzzle_input.valueAsNumber)
            app.confirm_new_game(lambda: start_puzzle(app.session, number, params))
        else:
            app.confirm_new_game(lambda: app.session.start_game(params))

    def _open_game_id(self, event: "Event") -> None:
        event.preventDefault()
        self._sharing.open_link(get_element("game-id").value, _show_error)


def _show_error(text: str) -> None:
    set_text("games-error", text)


def _add_level(name: str, description: str) -> "Element":
    label = append_element(get_element("levels"), "label")
    button = append_element(label, "input")
    button.type = "radio"
    button.name = "level"
    button.value = name
    append_element(label, "b", name)
    append_element(label, "small", description)
    return button
