"""Wins a game through the virtual pins, with no display."""

import json
from pathlib import Path
from typing import NamedTuple

from minesweeper.game.options import SUBTRACT_FLAGS
from minesweeper.game.params import GameParams
from minesweeper_desktop.bot import Bot
from minesweeper_desktop.rendering.images import write_gif
from minesweeper_desktop.rigs.build import Build
from minesweeper_desktop.rigs.input_driver import BuildDriver
from minesweeper_desktop.rigs.nvm_file import NvmFile
from minesweeper_desktop.rigs.prepared_save import open_save
from minesweeper_desktop.rigs.virtual_rig import VirtualRig
from minesweeper_desktop.settings_text import SettingValues
from minesweeper_desktop.virtual.flash import BLANK

# A pace that someone watching the GIF can follow.
_PAUSE_MS = 200
_OPENING_MS = 900
_CLOSING_MS = 2600


class DemoResult(NamedTuple):
    params: GameParams
    is_won: bool
    push_count: int
    press_count: int

    def format_text(self) -> str:
        params = self.params
        return (
            f"{'Won' if self.is_won else 'Lost'} {params.name}: {params.width}x{params.height}, "
            f"{params.mine_count} mines, seeing only the LEDs.\n"
            f"{self.push_count} pushes of the stick and {self.press_count} presses."
        )

    def format_json(self) -> str:
        counts = {"push_count": self.push_count, "press_count": self.press_count}
        return json.dumps({"level": self.params.name, "won": self.is_won} | counts)


def run_demo(
    params: GameParams,
    settings: SettingValues,
    nvm_file: NvmFile | None = None,
    gif: Path | None = None,
    can_drag: bool = True,
    build: Build | None = None,
) -> DemoResult:
    """Play a new game, whatever is saved. It counts in no record."""
    flash = nvm_file or bytearray(BLANK)
    session = open_save(flash, keeps_records=False)
    session.start_game(params)
    # The bot reads only whole numbers.
    subtracts_flags = session.get_option(SUBTRACT_FLAGS)
    if subtracts_flags:
        session.set_option(SUBTRACT_FLAGS, 0)
    try:
        build = build or Build()
        given = {key: value for key, value in settings.items() if value is not None}
        settings = {**build.settings, **given, "MINESWEEPER_KEEP_RECORDS": "no"}
        with VirtualRig(settings, nvm=bytes(flash[:]), board_id=build.board_id) as rig:
            if nvm_file:
                rig.on_nvm.append(lambda _, image: nvm_file.write_image(image))
            return _play_game(rig, build, params, gif, can_drag)
    finally:
        if subtracts_flags:
            open_save(flash).set_option(SUBTRACT_FLAGS, subtracts_flags)


def _play_game(
    rig: VirtualRig, build: Build, params: GameParams, gif: Path | None, can_drag: bool
) -> DemoResult:
    bot = Bot(BuildDriver(rig, build, _PAUSE_MS))
    bot.join_game(params.name)
    frames = [(rig.now_ms, rig.leds)]
    rig.on_frame.append(lambda time_ms, led_bytes: frames.append((time_ms, led_bytes)))
    rig.run_for(_OPENING_MS)
    is_won = bot.play_to_end(can_drag)
    rig.run_for(_CLOSING_MS)
    if gif:
        write_gif(gif, frames, rig.now_ms, build.panel)
    return DemoResult(params, is_won, bot.push_count, bot.press_count)
