"""The demo, and the GIF that it records."""

import json

import pytest
from PIL import Image, ImageSequence

from minesweeper.game.options import SUBTRACT_FLAGS
from minesweeper.game.params import PRESETS
from minesweeper.palette import BRIGHTNESS_GAINS, CURSOR, GREEN, HIDDEN, build_color_table
from minesweeper_desktop.bot.demo import run_demo
from minesweeper_desktop.cli import main
from minesweeper_desktop.rendering.colors import convert_to_srgb, unpack_color
from minesweeper_desktop.rendering.images import write_gif
from minesweeper_desktop.rigs.input_driver import BuildDriver
from minesweeper_desktop.rigs.nvm_file import NvmFile
from minesweeper_desktop.rigs.virtual_rig import VirtualRig
from minesweeper_desktop.virtual.flash import Flash
from support.pictures import MIDGAME
from support.sessions import create_nvm, open_session

SEEDED = {"MINESWEEPER_SEED": 1}


def read_color_indices(picture):
    """The nearest colour index to the middle of each LED."""
    legend = [
        convert_to_srgb(unpack_color(color)) for color in build_color_table(0, BRIGHTNESS_GAINS[1])
    ]
    pitch = picture.width / 8.5
    picture = picture.convert("RGB")
    middles = [int(pitch * (index + 0.75)) for index in range(8)]

    def find_nearest_index(seen):
        gaps = [
            sum(abs(a - b) for a, b in zip(seen, color_index, strict=True))
            for color_index in legend
        ]
        return gaps.index(min(gaps))

    return [find_nearest_index(picture.getpixel((x, y))) for y in middles for x in middles]


@pytest.mark.parametrize(
    "level", [*(level.name for level in PRESETS), "4x4/3", "30x4/20", "5x24/9"]
)
def test_the_demo_wins_each_level(level, capsys):
    assert main(["demo", "--level", level, "--seed", "1", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert (result["level"], result["won"]) == (level, True)
    assert result["press_count"] > 0 and result["push_count"] >= 0


def test_the_counts_are_those_of_the_pins(monkeypatch):
    closings, tilts = [], []
    set_switch, tilt_stick = VirtualRig.set_switch, BuildDriver.tilt_stick
    monkeypatch.setattr(
        VirtualRig, "set_switch", lambda *call: closings.append(call[2]) or set_switch(*call)
    )
    monkeypatch.setattr(
        BuildDriver, "tilt_stick", lambda *call: tilts.append(any(call[1:])) or tilt_stick(*call)
    )
    result = run_demo(PRESETS[2], SEEDED)
    assert (result.push_count, result.press_count) == (sum(tilts), sum(closings))


def test_dragging_takes_fewer_gestures_than_tapping():
    dragged, tapped = (
        run_demo(PRESETS[2], SEEDED, can_drag=can_drag) for can_drag in (True, False)
    )
    assert tapped.is_won
    assert sum(dragged[2:]) < 0.8 * sum(tapped[2:])


def test_the_demo_abandons_a_saved_game_and_keeps_the_options_and_records(tmp_path):
    path = tmp_path / "save.bin"
    path.write_bytes(create_nvm(MIDGAME, (0, 0), {SUBTRACT_FLAGS: 1}))
    assert run_demo(PRESETS[1], SEEDED, NvmFile(path)).is_won
    session = open_session(Flash(path.read_bytes()))
    assert session.game.is_won and session.get_option(SUBTRACT_FLAGS)
    assert session.store.read_statistics() == []


def test_the_gif_runs_from_a_new_board_to_the_winning_text(tmp_path):
    result = run_demo(PRESETS[0], SEEDED, gif=tmp_path / "demo.gif")
    with Image.open(tmp_path / "demo.gif") as gif:
        assert gif.info["loop"] == 0
        assert sorted(read_color_indices(gif)) == [HIDDEN] * 63 + [CURSOR]
        duration = sum(frame.info["duration"] for frame in ImageSequence.Iterator(gif))
        assert set(read_color_indices(gif)) == {0, GREEN}
    assert 3500 + 240 * result.push_count < duration < 30_000
    assert (tmp_path / "demo.gif").stat().st_size < 600_000


def test_a_long_recording_becomes_a_time_lapse(tmp_path):
    frames = [
        (50 * step, bytes(index == step % 191 for index in range(192))) for step in range(1000)
    ]
    write_gif(tmp_path / "long.gif", frames, 50_000)
    with Image.open(tmp_path / "long.gif") as gif:
        assert 300 < gif.n_frames <= 600
