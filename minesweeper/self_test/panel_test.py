"""The self-test's steps that find the panel's size, wiring, mounting and colour order."""

from ..devices import MAX_LED_COUNT, MIN_PANEL_SIDE
from ..inputs import BUTTON_A, BUTTON_B, BUTTON_CLICK
from ..ui.font import render_text
from ..ui.framebuffer import FrameBuffer
from .prompter import BLUE, GREEN, RED, WHITE, CancelledError, Prompter
from .report import describe_setting

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    from ..devices import Devices, PanelLayout
    from ..jobs import Job

    Choice = TypeVar("Choice")

_LETTER_F = "##### #.... #.... ####. #.... #.... #...."
_LETTER_DURATION_MS = 600
_COMMON_SIDES = (8, 16, 32)


def _list_sides(first_side: int, max_side: int) -> list[int]:
    """Return every length up to `max_side`, the likeliest first."""
    sides: list[int] = []
    for side in [first_side] + list(_COMMON_SIDES) + list(range(MIN_PANEL_SIDE, max_side + 1)):
        if side <= max_side and side not in sides:
            sides.append(side)
    return sides


class PanelTest:
    """Each picture depends only on the setting under test, and on those already chosen.

    Until the mounting is known, the panel is driven unrotated, so a row is a line of the strip.
    """

    def __init__(self, devices: "Devices", prompter: Prompter) -> None:
        self._panel = devices.panel
        self._settings = devices.settings
        self._prompter = prompter
        self.layout = devices.settings.panel_layout

    def run_job(self) -> "Job[None]":
        settings = self._settings
        width, height, wiring, rotation, is_mirrored, order = self.layout
        length, line_count = (height, width) if int(rotation) % 180 else (width, height)

        def get_max_side(other_side: int) -> int:
            side = MAX_LED_COUNT // other_side
            while settings.get_min_milliamps(side * other_side) > settings.max_milliamps:
                side -= 1
            return side

        orders = (order, order[:3] if len(order) == 4 else order + "W")
        sides = _list_sides(length, get_max_side(MIN_PANEL_SIDE))
        yield from self._choose_layout_job(
            "exactly one full line in one colour",
            2 * len(sides),
            lambda index: (
                sides[index // 2],
                MIN_PANEL_SIDE,
                wiring,
                "0",
                False,
                orders[index % 2],
            ),
            self._draw_line,
        )
        length, order = self.layout[0], self.layout[5]

        wirings = _rotate_to(list(settings.get_choices("PANEL_WIRING")), wiring)
        yield from self._choose_layout_job(
            "one straight diagonal",
            len(wirings),
            lambda index: (length, MIN_PANEL_SIDE, wirings[index], "0", False, order),
            self.draw_diagonal,
        )
        wiring = self.layout[2]

        sides = _list_sides(line_count, get_max_side(length))
        yield from self._choose_layout_job(
            "a closed frame along all four edges",
            len(sides),
            lambda index: (length, sides[index], wiring, "0", False, order),
            self._draw_border,
        )
        line_count = self.layout[1]

        mountings = [
            (choice, is_reversed)
            for is_reversed in (False, True)
            for choice in settings.get_choices("PANEL_ROTATION")
        ]
        mountings = _rotate_to(mountings, (rotation, is_mirrored))

        def get_mounted_layout(index: int) -> "PanelLayout":
            rotation, is_mirrored = mountings[index]
            width, height = (line_count, length) if int(rotation) % 180 else (length, line_count)
            return width, height, wiring, rotation, is_mirrored, order

        yield from self._choose_layout_job(
            "an upright F",
            len(mountings),
            get_mounted_layout,
            self._prompter.bind_sprite(_LETTER_F),
        )

        geometry = self.layout[:5]
        choices = [
            choice for choice in settings.get_choices("PANEL_ORDER") if len(choice) == len(order)
        ]
        choices = _rotate_to(choices, order)
        yield from self._choose_layout_job(
            "a red R, a green G and a blue B",
            len(choices),
            lambda index: geometry + (choices[index],),
            self._draw_channel_letter,
        )

    def draw_diagonal(self, elapsed_ms: int) -> None:
        frame = self._prompter.frame
        frame.fill_color(0)
        for row in range(MIN_PANEL_SIDE):
            frame.pixels[row * frame.width + row] = WHITE

    def _choose_layout_job(
        self,
        goal: str,
        layout_count: int,
        get_layout: "Callable[[int], PanelLayout]",
        draw_frame: "Callable[[int], None]",
    ) -> "Job[None]":
        """The first layout agrees with the current settings."""
        prompter = self._prompter
        prompter.write_line(f"Press B until you see {goal}, then A.")
        index = 0
        while True:
            self._apply_layout(get_layout(index % layout_count))
            answer = yield from prompter.wait_for_answer_job(draw_frame)
            if answer == BUTTON_CLICK:
                raise CancelledError
            if answer == BUTTON_A:
                return
            if answer != BUTTON_B:
                setting = describe_setting(self._settings, "A_PIN")
                prompter.write_line(f"No press came on {setting}, so this stays as it was.")
                self._apply_layout(get_layout(0))
                return
            index += 1

    def _apply_layout(self, layout: "PanelLayout") -> None:
        self.layout = layout
        self._panel.set_layout(layout)
        self._prompter.frame = FrameBuffer(layout[0], layout[1])

    def _draw_line(self, elapsed_ms: int) -> None:
        """A pure colour, since white would hide a wrong count of channels."""
        frame = self._prompter.frame
        frame.pixels[: frame.width] = bytes((GREEN,)) * frame.width

    def _draw_border(self, elapsed_ms: int) -> None:
        frame = self._prompter.frame
        self._draw_line(elapsed_ms)
        frame.pixels[-frame.width :] = frame.pixels[: frame.width]
        for row in range(frame.height):
            frame.pixels[row * frame.width] = frame.pixels[(row + 1) * frame.width - 1] = GREEN

    def _draw_channel_letter(self, elapsed_ms: int) -> None:
        index = elapsed_ms // _LETTER_DURATION_MS % 3
        self._prompter.frame.draw_sprite(render_text("RGB"[index]), (RED, GREEN, BLUE)[index])


def _rotate_to(choices: "list[Choice]", first_choice: "Choice") -> "list[Choice]":
    index = choices.index(first_choice)
    return choices[index:] + choices[:index]
