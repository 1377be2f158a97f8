"""Explains the current screen: its text, its colours and its controls.

The browser runs this module too, so it keeps to the board's subset of Python.
"""

from minesweeper import palette
from minesweeper.ui.screens import minimap
from minesweeper.ui.view_state import ViewState

TYPE_CHECKING = False
if TYPE_CHECKING:
    # Colour indices, and what they mean. The numbers' colours are labelled with their digits.
    Legend = tuple[tuple[tuple[int, ...], str], ...]

NUMBERS = tuple(range(1, 9))

_MAP_LEGEND: "Legend" = (
    ((minimap.UNSOLVED,), "Unsolved, beside revealed cells"),
    ((minimap.UNTOUCHED,), "Untouched"),
    ((minimap.SOLVED,), "Solved"),
    ((palette.CURSOR,), "The window (blinks)"),
)


class Guide:
    """`stick`, `a`, `b` and `click` say what each control does now, if anything."""

    def __init__(
        self,
        title: str,
        text: str,
        legend: "Legend" = (),
        stick: str = "",
        a: str = "",
        b: str = "",
        click: str = "",
    ) -> None:
        self.title = title
        self.text = text
        self.legend = legend
        self.stick = stick
        self.a = a
        self.b = b
        self.click = click


def create_guide(view: ViewState) -> Guide:
    if view.screen_id == "self_test":
        text = "Follow the instructions on the serial port."
        return Guide("Self-test", text, (), "push", "accept", "next", "leave")
    guide = _describe_screen(view)
    if view.is_dimmed:
        return Guide("Asleep", "A press wakes it, and is not a move.", guide.legend, a="wake")
    if view.overlay_id == "message":
        guide.text = view.overlay_text
        guide.a = guide.a or "stop the text"
    elif view.overlay_id == "digit":
        guide.text = "The LEDs show the number that this colour stands for."
    return guide


def _describe_screen(view: ViewState) -> Guide:
    text = view.text
    legend: Legend
    wall: Legend = (((palette.WALL,), "Beyond the board's edge"),) if view.can_scroll else ()
    if view.screen_id in ("menu", "pager"):
        legend = _MAP_LEGEND if view.preview_id == "minimap" else ()
        text = f"◂ {text[0].upper()}{text[1:]} ▸"
        return Guide("Menu", text, legend, "turn page", "choose", "back", "back")
    if view.screen_id == "minimap":
        text = "The whole board. Move the window, then press to go there."
        return Guide("Map", text, _MAP_LEGEND, "move window", a="go there")
    if view.screen_id == "win":
        legend = (
            (NUMBERS, ""),
            ((palette.FLAG,), "Mine"),
        ) + wall
        return Guide("You won", text, legend, a="new game", click="menu")
    if view.screen_id == "editor":
        text += "\nLeft and right pick a number. Up and down change it."
        return Guide("New game", text, (), "edit", "start", "back", "back")
    if view.screen_id == "replay":
        return Guide(
            "Replay", text, ((NUMBERS, ""),) + wall, "step", "pause or play", "back", "back"
        )
    if view.screen_id == "tutorial":
        text += "\nGo to any cell that flashes, and press the button that the LEDs name."
        return Guide("Tutorial", text, ((NUMBERS, ""),), "move", "press A", "press B", "skip")
    if view.screen_id == "loss":
        return Guide("You lost", text)
    if view.screen_id == "post_mortem":
        legend = (
            ((palette.CLEAR,), "Provably safe"),
            ((palette.RED,), "Provably a mine"),
            ((palette.HIDDEN,), "It could be either"),
            ((palette.RED, palette.BLANK), "The fatal move (blinks)"),
            ((), "A flag winks over its verdict"),
            ((), "Pulsing numbers prove this cell"),
        ) + wall
        post_mortem = view.post_mortem
        category = post_mortem and post_mortem.get_category(*view.cursor)
        if post_mortem and post_mortem.flip_mask and category and not category.verdict:
            legend = (
                ((), "Two layouts fit, and take turns"),
                ((palette.RED,), "A mine in this one"),
                ((palette.CLEAR,), "A mine only in the other"),
                ((), post_mortem.PROMISE_NOTE),
            ) + wall
        text = f"{_format_cursor(view)}\n{text}"
        return Guide("Post-mortem", text, legend, "explain a cell", "new game", "take back", "menu")
    return _describe_play(view, wall)


def _format_cursor(view: ViewState) -> str:
    row, col = view.cursor
    return f"Column {col + 1}, row {row + 1}"


def _describe_play(view: ViewState, wall: "Legend") -> Guide:
    legend: Legend = (
        (NUMBERS, ""),
        (tuple(number + palette.DIM_OFFSET for number in NUMBERS[:3]), "Finished numbers"),
        ((palette.HIDDEN,), "Hidden"),
        ((palette.BLANK,), "Revealed, with no mine around"),
        ((palette.FLAG,), "Flag (winks)"),
        ((palette.CURSOR,), "Cursor (blinks)"),
    ) + wall

    cell = view.board.cell(*view.cursor)
    if not cell.revealed:
        state = "flagged" if cell.flagged else "hidden"
        a, b = ("", "unflag") if cell.flagged else ("reveal", "flag")
    elif cell.adjacent:
        state = f"{cell.adjacent} mine{'s' * (cell.adjacent > 1)} around"
        a, b = "chord", "jump to unsolved"
    else:
        state = "no mine around"
        a, b = "", "jump to unsolved"

    text = f"{_format_cursor(view)}: {state}"
    if view.is_generating:
        text += "\nGenerating the board."
        b = "cancel"
    elif not view.board.revealed_mask:
        text += "\nReveal any cell: it is free."
    elif view.hint and view.hint.cell_mask == view.board.grid.get_cell_mask(*view.cursor):
        proof = "The pulsing numbers prove" if view.hint.clue_mask else "The mine count proves"
        text += f"\n{proof} it safe."
    elif not cell.revealed and not cell.flagged and view.is_punishing:
        text += "\nReveal it only if you can prove it safe: a guess always loses."
    return Guide("Playing", text, legend, "move", a, b, "menu")
