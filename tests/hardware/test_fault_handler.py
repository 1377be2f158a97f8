"""What an uncaught error and Ctrl-C leave on the LEDs, the port and the piezo."""

import shutil

import pytest

from minesweeper.ui.interface import LedInterface
from minesweeper_desktop.paths import FIRMWARE_DIRECTORY
from minesweeper_desktop.rendering.leds import decode_leds
from minesweeper_desktop.rigs.input_driver import A_PIN, InputDriver
from support.handheld import BOOT_MS, RIGHT, Handheld
from support.physical_panel import estimate_milliamps

CTRL_C = b"\x03"
RESTART_MS = 2500


@pytest.fixture
def fail_when(monkeypatch):
    """Injects a fault: drawing a frame raises whenever the given function of the game is true."""
    draw = LedInterface.update_frame

    def inject_fault(condition, error=ZeroDivisionError):
        def draw_with_fault(interface):
            if condition(interface.stack.session.game):
                raise error("injected")
            return draw(interface)

        monkeypatch.setattr(LedInterface, "update_frame", draw_with_fault)

    return inject_fault


def create_one_shot_condition():
    answers = iter([True])
    return lambda game: next(answers, False)


def is_alert(led_bytes):
    """A red exclamation mark."""
    red = {divmod(index, 8) for index, led in enumerate(decode_leds(led_bytes)) if any(led)}
    only_red = not any(green or blue for _, green, blue in decode_leds(led_bytes))
    return only_red and red == {(row, col) for row in (0, 1, 2, 3, 4, 6, 7) for col in (3, 4)}


def get_position(handheld):
    cells = (handheld.game.board.cell(*divmod(index, 8)) for index in range(64))
    return [(cell.bomb, cell.revealed, cell.flagged) for cell in cells]


def flag_a_mine(handheld, index):
    row, col = handheld.find_hidden_cells(bomb=True)[index]
    handheld.type_line(f"{col + 1} {row + 1} F")


@pytest.mark.parametrize("error", [ZeroDivisionError, MemoryError, OSError])
def test_an_error_shows_a_dim_sign_prints_its_traceback_and_resumes_the_game(fail_when, error):
    with Handheld(
        allows_traceback=True,
    ) as handheld:
        handheld.set_max_brightness()
        handheld.reveal_first_cell()
        before = get_position(handheld)
        handheld.read_output()
        fail_when(create_one_shot_condition(), error)
        handheld.run_for(1000)
        assert is_alert(handheld.leds)
        assert estimate_milliamps(handheld.leds) < 100
        report = handheld.read_output()
        assert "Traceback" in report
        assert "draw_with_fault" in report
        assert f"{error.__name__}: injected" in report
        handheld.run_for(RESTART_MS)
        assert not is_alert(handheld.leds)
        assert get_position(handheld) == before
        InputDriver(handheld).push_stick(*RIGHT)
        assert handheld.game.col > 3


def test_presses_during_the_sign_are_not_moves(fail_when):
    with Handheld(
        allows_traceback=True,
    ) as handheld:
        fail_when(create_one_shot_condition())
        handheld.run_for(300)
        InputDriver(handheld).tap_button(A_PIN)
        handheld.run_for(RESTART_MS)
        assert not handheld.game.is_in_progress


def test_an_error_stops_the_tune(fail_when):
    with Handheld(
        allows_traceback=True,
    ) as handheld:
        handheld.reveal_first_cell()
        handheld.lose_game()
        assert handheld.tone
        fail_when(create_one_shot_condition())
        handheld.run_for(20)
        assert not handheld.tone


def test_errors_with_progress_between_them_never_cost_the_game(fail_when):
    with Handheld(
        allows_traceback=True,
    ) as handheld:
        handheld.reveal_first_cell()
        for mine in range(8):
            flag_a_mine(handheld, mine)
            fail_when(create_one_shot_condition())
            handheld.run_for(RESTART_MS)
        assert handheld.game.remaining_mine_count == 2


def test_a_saved_game_that_always_fails_is_dropped_and_the_options_are_kept(fail_when):
    with Handheld(
        allows_traceback=True,
    ) as handheld:
        handheld.set_max_brightness()
        handheld.reveal_first_cell()
        flag_a_mine(handheld, 0)
        fail_when(lambda game: game.remaining_mine_count == 9)
        handheld.power_cycle()
        handheld.run_for(60_000)
        assert handheld.read_output().count("Traceback") == 3
        assert not handheld.game.is_in_progress
        handheld.reveal_first_cell()
        handheld.power_cycle()
        handheld.run_for(RESTART_MS)
        assert "Traceback" not in handheld.read_output()
        assert handheld.game.is_in_progress
        handheld.open_page("Brightness")
        assert handheld.text == "Brightness: 5"


def test_an_error_that_no_restart_cures_ends_in_a_blinking_sign(fail_when):
    fail_when(lambda game: True)
    with Handheld(
        allows_traceback=True,
    ) as handheld:
        handheld.run_for(15_000)
        assert "injected" in handheld.read_output()
        frames = handheld.record_frames()
        handheld.run_for(15_000)
        assert handheld.read_output() == ""
        assert {is_alert(led_bytes) for led_bytes in frames if any(led_bytes)} == {True}
        assert not all(map(any, frames))


def test_a_missing_file_shows_the_sign_and_is_named(tmp_path):
    shutil.copy(FIRMWARE_DIRECTORY / "code.py", tmp_path)
    shutil.copytree(FIRMWARE_DIRECTORY / "hardware", tmp_path / "hardware")
    (tmp_path / "hardware/switches.py").unlink()
    with Handheld(allows_traceback=True, boot_ms=0, firmware=tmp_path) as handheld:
        frames = handheld.record_frames()
        handheld.run_for(1000)
        assert any(map(is_alert, frames))
        assert "no module named 'hardware.switches'" in handheld.read_output()


def test_a_host_that_does_not_read_cannot_hold_up_the_restart(fail_when):
    with Handheld(
        allows_traceback=True,
    ) as handheld:
        handheld.serial.reading = False
        fail_when(create_one_shot_condition())
        handheld.run_for(RESTART_MS)
        handheld.reveal_first_cell()
        handheld.serial.reading = True
        handheld.run_for(500)
        assert "ZeroDivisionError: injected" in handheld.read_output()


def assert_ctrl_c_ends_dark(handheld):
    while not any(handheld.leds):
        handheld.run_for(10)
    handheld.send_bytes(CTRL_C)
    handheld.run_for(200)
    assert not handheld.is_running
    assert handheld.leds
    assert not any(handheld.leds)


def test_ctrl_c_in_a_game_ends_dark():
    with Handheld(
        allows_traceback=True,
    ) as handheld:
        assert_ctrl_c_ends_dark(handheld)


def test_ctrl_c_in_the_self_test_ends_dark():
    with Handheld(
        allows_traceback=True,
    ) as handheld:
        handheld.choose_page("Self-test")
        handheld.answer_yes()
        assert "Self-test" in handheld.read_output()
        assert_ctrl_c_ends_dark(handheld)


@pytest.mark.parametrize("wait", [BOOT_MS, 15_000], ids=["restarting", "stopped"])
def test_ctrl_c_after_an_error_ends_dark(fail_when, wait):
    fail_when(lambda game: True)
    with Handheld(allows_traceback=True, boot_ms=0) as handheld:
        handheld.run_for(wait)
        assert_ctrl_c_ends_dark(handheld)


def test_ctrl_c_gets_past_a_paste_while_a_bad_setting_is_shown():
    with Handheld(allows_traceback=True, a_pin="GP99") as handheld:
        handheld.send_bytes(b"x" * 2000)
        assert_ctrl_c_ends_dark(handheld)
