"""No best time is shorter than the time for which the player could see the board."""

import random

import pytest

from minesweeper import analyze, board_from_rows
from minesweeper.game.move import REVEAL, TOGGLE_FLAG
from minesweeper.game.params import PRESETS
from minesweeper_desktop.rigs.input_driver import A_PIN, CLICK_PIN
from minesweeper_desktop.virtual.flash import Flash
from support.handheld import Handheld
from support.pictures import UNDIM, format_position
from support.positions import board_to_rows
from support.sessions import open_session, play_at

CLASSIC = PRESETS[0]


def get_best_tenths(handheld):
    return list(open_session(Flash(handheld.nvm)).store.records.best_times.values())


def skip_time(handheld, duration_ms):
    """Jump in steps, so that the firmware sees the panel dim and go dark."""
    for _ in range(duration_ms // 5000):
        handheld.stall_program(4990)
        handheld.run_for(5000)
    handheld.run_for(duration_ms % 5000)


def win_by_typing(handheld):
    while not handheld.game.is_over:
        board = handheld.game.board
        handheld.type_reveal(board.grid.get_position(analyze(board).safe_mask & board.hidden_mask))


class Stopwatch:
    """Times what a player can see from outside: the board on the LEDs, or printed on the port."""

    def __init__(self, handheld):
        self.visible_ms = 0
        self._handheld = handheld
        self._is_printed = False
        self._last_ms = handheld.now_ms
        self._was_visible = True
        handheld.on_frame.append(lambda *_: self.update_time())

    def update_time(self):
        handheld = self._handheld
        self.visible_ms += max(0, handheld.now_ms - self._last_ms) * self._was_visible
        self._last_ms = handheld.now_ms
        self._is_printed |= "Mines left" in handheld.read_output()
        expected = (
            "".join(format_position(board_to_rows(handheld.game.board)))
            if "session" in handheld.globals
            else ""
        )
        picture = "".join(handheld.picture).translate(UNDIM) if any(handheld.leds) else ""
        self._was_visible = (
            self._is_printed or sum(map(str.__eq__, picture, expected, strict=False)) > 50
        )


@pytest.mark.parametrize("seed", range(40))
def test_no_sequence_of_events_beats_an_independent_stopwatch(seed):
    rng = random.Random(seed)
    with Handheld(seed=seed) as handheld:
        handheld.tap_button(A_PIN)
        stopwatch = Stopwatch(handheld)
        actions = [
            *[lambda: handheld.tap_button(CLICK_PIN)] * 6,
            *[lambda: handheld.push_stick(0, rng.choice((-1, 1)))] * 3,
            *[lambda: skip_time(handheld, rng.choice((300, 7000, 200_000)))] * 6,
            lambda: handheld.type_line(rng.choice(("board", "quit"))) if seed % 2 else None,
            lambda: setattr(handheld.serial, "connected", False) or handheld.run_for(50),
        ]
        has_power_cut = seed % 5 == 0
        for index in range(25):
            rng.choice(actions)()
            handheld.serial.connected = True
            stopwatch.update_time()
            if has_power_cut and index == 12:
                handheld.power_cycle()
                handheld.run_for(400)
        handheld.run_for(300)
        stopwatch.update_time()
        visible_ms, start_ms = stopwatch.visible_ms, handheld.now_ms
        was_won = handheld.game.is_won
        win_by_typing(handheld)
        best_tenths = get_best_tenths(handheld)
        assert len(best_tenths) == (not has_power_cut and not was_won)
        # The last line is typed 200 ms before this.
        assert all(
            100 * tenths >= visible_ms + handheld.now_ms - start_ms - 210 for tenths in best_tenths
        )


def test_a_resumed_game_sets_no_best_time_and_says_so():
    with Handheld() as handheld:
        handheld.reveal_first_cell()
        handheld.run_for(60_000)
        handheld.power_cycle()
        handheld.run_for(400)
        win_by_typing(handheld)
        assert ", resumed!" in handheld.text
        assert get_best_tenths(handheld) == []


@pytest.mark.parametrize("is_menu_open", [False, True])
def test_a_printed_board_keeps_the_clock_running_in_sleep_and_in_the_menu(is_menu_open):
    with Handheld() as handheld:
        handheld.type_line("4 4 r")
        if is_menu_open:
            handheld.tap_button(CLICK_PIN)
        skip_time(handheld, 600_000)
        assert not any(handheld.leds)
        assert handheld.game.elapsed_seconds == 600


def test_revealing_what_a_flag_kept_out_of_the_opening_is_no_achievement():
    class FixedBoardSource:
        is_repeatable = False

        def take_board_job(self, params, row, col, logic):
            yield
            return board_from_rows([*["." * 10] * 9, "*" * 10])

    session = open_session()
    session.start_game(PRESETS[1], FixedBoardSource())
    for kind, cell in [
        (TOGGLE_FLAG, (3, 4)),
        (REVEAL, (3, 3)),
        (TOGGLE_FLAG, (3, 4)),
        (REVEAL, (3, 4)),
    ]:
        play_at(session, kind, cell)
    assert session.game.is_won
    assert session.store.records.best_times == {}


@pytest.mark.parametrize("is_confirmed", [False, True])
def test_the_menu_resets_the_records_only_after_a_confirmation(is_confirmed):
    with Handheld() as handheld:
        handheld.reveal_first_cell()
        win_by_typing(handheld)
        handheld.run_for(2000)
        handheld.choose_page("Reset")
        assert handheld.text.startswith("Erase all statistics and best times?")
        handheld.move_by(0, is_confirmed)
        handheld.tap_button(A_PIN)
        assert len(get_best_tenths(handheld)) == (not is_confirmed)
        assert len(open_session(Flash(handheld.nvm)).store.read_statistics()) == (not is_confirmed)
