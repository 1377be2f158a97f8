"""The stick and the buttons, from the pins to the LEDs."""

import random
from itertools import pairwise, product

import pytest

from minesweeper_desktop.rigs.input_driver import (
    A_PIN,
    B_PIN,
    CLICK_PIN,
    DIRECTION_PINS,
    STICK_X_PIN,
    STICK_Y_PIN,
    InputDriver,
)
from minesweeper_desktop.rigs.protocol import ADC_CENTER
from support.handheld import (
    BOOT_MS,
    DIRECTIONS,
    DOWN,
    DRIVERS,
    FULL_TILT,
    LEFT,
    RIGHT,
    START,
    UP,
    CursorTracker,
    Handheld,
)

either_stick = pytest.mark.parametrize("stick", ["analog", "switch"])


def add_direction(cell, direction):
    return (cell[0] + direction[0]) % 8, (cell[1] + direction[1]) % 8


def hold_x(handheld, offset, duration_ms):
    handheld.set_analog(STICK_X_PIN, ADC_CENTER + offset)
    handheld.run_for(duration_ms)


def bounce_switch(handheld, pin, closed, rng):
    """Up to 5 ms of chatter, ending in the given state."""
    for state in (closed, not closed) * rng.randint(1, 3):
        handheld.set_switch(pin, state)
        handheld.run_for(rng.uniform(0.1, 0.8))
    handheld.set_switch(pin, closed)


@either_stick
def test_a_push_is_one_step_in_any_of_eight_directions(stick):
    with Handheld(stick=stick) as handheld:
        tracker, input_driver = CursorTracker(handheld), DRIVERS[stick](handheld)
        for direction in product((-1, 0, 1), repeat=2):
            expected = add_direction(tracker.cell, direction)
            input_driver.push_stick(*direction)
            assert tracker.cell == expected


@either_stick
@pytest.mark.parametrize("lag", [3, 20, 60])
def test_a_diagonal_whose_axes_arrive_apart_is_one_diagonal_step(stick, lag):
    with Handheld(stick=stick) as handheld:
        tracker, input_driver = CursorTracker(handheld), DRIVERS[stick](handheld)
        for tilt, duration_ms in ((RIGHT, lag), ((1, 1), 100), (DOWN, lag), ((0, 0), 500)):
            input_driver.tilt_stick(*tilt)
            handheld.run_for(duration_ms)
        assert tracker.cell == (4, 4)


@either_stick
@pytest.mark.parametrize("direction", [*DIRECTIONS, (1, -1)])
def test_the_cursor_wraps_around(stick, direction):
    with Handheld(stick=stick) as handheld:
        tracker = CursorTracker(handheld)
        for _ in range(8):
            DRIVERS[stick](handheld).push_stick(*direction)
        assert len(set(tracker.cells)) >= 8
        assert tracker.cell == START


@either_stick
@pytest.mark.parametrize("direction", [LEFT, (1, 1)])
def test_a_held_stick_repeats_evenly_after_a_pause_and_stops_on_release(stick, direction):
    with Handheld(stick=stick) as handheld:
        tracker, input_driver = CursorTracker(handheld), DRIVERS[stick](handheld)
        input_driver.tilt_stick(*direction)
        handheld.run_for(3500)  # Across the wrap of the tick counter.
        input_driver.tilt_stick(0, 0)
        released = handheld.now_ms
        handheld.run_for(500)
    assert tracker.cells[1:] == [add_direction(cell, direction) for cell in tracker.cells[:-1]]
    pause, *gaps = (later - earlier for earlier, later in pairwise(tracker.times))
    assert 250 <= pause <= 500
    assert 50 <= min(gaps) <= max(gaps) <= min(gaps) + 15 < 150
    assert released - 150 < tracker.times[-1] < released + 20


@either_stick
@pytest.mark.parametrize(("swap", "invert_x", "invert_y"), list(product(("no", "yes"), repeat=3)))
def test_the_axes_are_swapped_first_and_then_inverted(stick, swap, invert_x, invert_y):
    with Handheld(
        stick=stick, stick_swap=swap, stick_invert_x=invert_x, stick_invert_y=invert_y
    ) as handheld:
        tracker = CursorTracker(handheld)
        for push in DIRECTIONS:
            row_delta, col_delta = reversed(push) if swap == "yes" else push
            moved = (
                -row_delta if invert_y == "yes" else row_delta,
                -col_delta if invert_x == "yes" else col_delta,
            )
            expected = add_direction(tracker.cell, moved)
            DRIVERS[stick](handheld).push_stick(*push)
            assert tracker.cell == expected


def test_a_third_of_the_travel_is_a_dead_zone():
    with Handheld() as handheld:
        tracker = CursorTracker(handheld)
        for x, y in product((-1, 0, 1), repeat=2):
            handheld.set_analog(STICK_Y_PIN, ADC_CENTER + y * FULL_TILT // 3)
            hold_x(handheld, x * FULL_TILT // 3, 200)
        assert tracker.cells == []


def test_a_crooked_push_is_not_a_diagonal():
    with Handheld() as handheld:
        tracker = CursorTracker(handheld)
        handheld.set_analog(STICK_Y_PIN, ADC_CENTER + FULL_TILT // 3)
        hold_x(handheld, FULL_TILT, 100)
        assert tracker.cells == [(3, 4)]


@pytest.mark.parametrize("sign", [-1, 1])
def test_trembling_at_the_threshold_is_one_step(sign):
    with Handheld() as handheld:
        tracker = CursorTracker(handheld)
        threshold = FULL_TILT // 3
        while not tracker.cells:
            threshold += 500
            hold_x(handheld, sign * threshold, 20)
        for tremor in (-3000, 3000) * 4:
            hold_x(handheld, sign * (threshold + tremor), 25)
        hold_x(handheld, 0, 200)
        assert tracker.cells == [(3, 3 + sign)]


@pytest.mark.parametrize("rest", [-5000, 0, 5000])
def test_the_dead_zone_is_centred_on_where_the_stick_rests(rest):
    with Handheld(boot_ms=0) as handheld:
        hold_x(handheld, rest, BOOT_MS)
        tracker = CursorTracker(handheld)
        for push in (12_000, 0, -12_000, 0):
            hold_x(handheld, rest + push, 100)
        assert tracker.cells == []
        for push in (18_000, 0, -18_000, 0):
            hold_x(handheld, rest + push, 100)
        assert tracker.cells == [(3, 4), START]


def test_the_centre_follows_drift():
    with Handheld(boot_ms=0) as handheld:
        hold_x(handheld, -5000, BOOT_MS)
        tracker = CursorTracker(handheld)
        for rest in range(-5000, 5001, 500):
            hold_x(handheld, rest, 1000)
        for push in (12_000, 0, -18_000, 0):
            hold_x(handheld, 5000 + push, 100)
        assert tracker.cells == [(3, 2)]


def test_noise_and_spikes_move_nothing():
    rng = random.Random(1)
    with Handheld() as handheld:
        tracker = CursorTracker(handheld)
        for sample in range(2000):
            spike = rng.choice((-FULL_TILT, FULL_TILT))
            hold_x(handheld, round(rng.gauss(0, 2000)) if sample % 50 else spike, 2)
        assert tracker.cells == []
        InputDriver(handheld).push_stick(*RIGHT)
        assert tracker.cells == [(3, 4)]


@pytest.mark.parametrize("held", [-FULL_TILT, -16_000, -12_000, -5500, 9000, FULL_TILT])
def test_a_stick_held_at_boot_moves_nothing_and_works_once_let_go(held):
    with Handheld(boot_ms=0) as handheld:
        tracker = CursorTracker(handheld)
        hold_x(handheld, held, 1500)
        hold_x(handheld, 0, 1000)
        assert tracker.cells == []
        for push in (20_000, 0, -20_000, 0):
            hold_x(handheld, push, 100)
        assert tracker.cells == [(3, 4), START]


def test_a_direction_closed_from_boot_moves_nothing_and_leaves_the_others_working():
    with Handheld(boot_ms=0, stick="switch") as handheld:
        tracker = CursorTracker(handheld)
        handheld.set_switch(DIRECTION_PINS[UP], True)
        handheld.run_for(1500)
        for direction in (DOWN, RIGHT):
            InputDriver(handheld).tap_button(DIRECTION_PINS[direction])
        handheld.run_for(1000)
        assert tracker.cells == [(4, 3), (4, 4)]


@either_stick
def test_a_stick_that_jams_gives_up_repeating(stick):
    with Handheld(stick=stick) as handheld:
        tracker = CursorTracker(handheld)
        DRIVERS[stick](handheld).tilt_stick(*RIGHT)
        handheld.run_for(14_000)
        assert tracker.times[-1] < handheld.now_ms - 3000


def test_a_bouncing_button_is_one_press():
    rng = random.Random(1)
    with Handheld() as handheld:
        saves = handheld.record_saves()
        for presses in range(1, 61):
            bounce_switch(handheld, B_PIN, True, rng)
            handheld.run_for(rng.uniform(35, 80))
            bounce_switch(handheld, B_PIN, False, rng)
            handheld.run_for(rng.uniform(35, 80))
            assert len(saves) == presses
            assert handheld.game.board.cell(*START).flagged == presses % 2


def test_a_bouncing_five_way_switch_is_one_step():
    rng = random.Random(2)
    with Handheld(stick="switch") as handheld:
        tracker = CursorTracker(handheld)
        expected = [START]
        for direction in rng.choices(DIRECTIONS, k=60):
            for closed in (True, False):
                bounce_switch(handheld, DIRECTION_PINS[direction], closed, rng)
                handheld.run_for(rng.uniform(35, 80))
            expected.append(add_direction(expected[-1], direction))
        assert tracker.cells == expected[1:]


def test_a_glitch_is_not_a_press():
    with Handheld() as handheld:
        saves = handheld.record_saves()
        for gap in range(50, 70):
            handheld.set_switch(A_PIN, True)
            handheld.run_for(1)
            handheld.set_switch(A_PIN, False)
            handheld.run_for(gap)
        assert saves == []


@pytest.mark.parametrize("seed", range(3))
def test_bouncing_taps_during_a_stall_are_all_played_in_order(seed):
    rng = random.Random(seed)
    with Handheld(stick="switch") as handheld:
        saves = handheld.record_saves()
        handheld.stall_program(1000)
        for pin in (
            B_PIN,
            B_PIN,
            B_PIN,
            DIRECTION_PINS[RIGHT],
            B_PIN,
            DIRECTION_PINS[DOWN],
            DIRECTION_PINS[DOWN],
            B_PIN,
        ):
            for closed in (True, False):
                bounce_switch(handheld, pin, closed, rng)
                handheld.run_for(38)
        assert saves == []
        handheld.run_for(1000)
        cells = product(range(8), repeat=2)
        flags = [cell for cell in cells if handheld.game.board.cell(*cell).flagged]
        assert (flags, len(saves)) == ([START, (3, 4), (5, 4)], 5)


@pytest.mark.parametrize("seed", range(10))
def test_random_stalls_neither_lose_nor_add_nor_reorder_a_tap(seed):
    rng = random.Random(seed)
    with Handheld(stick="switch") as handheld:
        cursor, flags = START, set()
        for direction in rng.choices([*DIRECTIONS, None, None], k=150):
            if direction:
                cursor = add_direction(cursor, direction)
            else:
                flags ^= {cursor}
            for closed in (True, False):
                if rng.random() < 0.3:
                    handheld.stall_program(rng.uniform(1, 200))
                bounce_switch(handheld, DIRECTION_PINS.get(direction, B_PIN), closed, rng)
                handheld.run_for(rng.uniform(35, 60))
        handheld.run_for(1000)
        cells = product(range(8), repeat=2)
        assert {cell for cell in cells if handheld.game.board.cell(*cell).flagged} == flags
        assert (handheld.game.row, handheld.game.col) == cursor


def test_a_contact_that_chatters_through_a_stall_spoils_no_later_press():
    with Handheld() as handheld:
        handheld.stall_program(1300)
        for closed in (True, False) * 200:
            handheld.set_switch(A_PIN, closed)
            handheld.run_for(3)
        handheld.run_for(500)
        InputDriver(handheld).tap_button(B_PIN)
        assert handheld.game.board.cell(*START).flagged
        assert not handheld.game.is_in_progress


def test_a_press_during_a_stall_lands_before_a_later_push():
    for stick, input_driver in DRIVERS.items():
        with Handheld(stick=stick) as handheld:
            handheld.stall_program(100)
            handheld.set_switch(B_PIN, True)
            handheld.run_for(50)
            input_driver(handheld).tilt_stick(*RIGHT)
            handheld.run_for(150)
            assert handheld.game.board.cell(*START).flagged
            assert (handheld.game.row, handheld.game.col) == (3, 4)


def test_a_five_way_push_during_a_stall_lands_before_a_later_press():
    with Handheld(stick="switch") as handheld:
        handheld.stall_program(100)
        for pin in (DIRECTION_PINS[RIGHT], B_PIN):
            handheld.set_switch(pin, True)
            handheld.run_for(50)
        handheld.run_for(100)
        assert handheld.game.board.cell(3, 4).flagged


@either_stick
def test_no_push_is_lost_when_each_pass_takes_a_whole_frame(stick):
    """Such a loop reads an analog stick only once in some pushes of 40 ms."""
    with Handheld(stick=stick) as handheld:
        tracker, input_driver = CursorTracker(handheld), DRIVERS[stick](handheld)
        for millisecond in range(20 * 200):
            if millisecond % 33 == 0:
                handheld.stall_program(29)
            input_driver.tilt_stick(0, millisecond % 200 < 40)
            handheld.run_for(1)
        assert len(tracker.cells) == 20


@either_stick
def test_no_tap_is_lost_while_hard_is_being_generated(stick):
    for seed in range(100):
        with Handheld(tick_cost_ms=2, stick=stick, seed=seed) as handheld:
            handheld.type_line("new hard")
            handheld.run_for(500)
            input_driver = DRIVERS[stick](handheld)
            input_driver.push_stick(*LEFT)
            input_driver.tap_button(A_PIN)
            row, col = handheld.game.row, handheld.game.col
            for _ in range(8):
                input_driver.push_stick(*RIGHT)
                input_driver.tap_button(B_PIN)
            if handheld.game.is_in_progress:
                continue
            assert handheld.game.col == col + 8
            handheld.run_for(60_000)
            cells = [handheld.game.board.cell(row, col + offset) for offset in range(1, 9)]
            assert all(cell.flagged or cell.revealed for cell in cells)
            assert any(cell.flagged for cell in cells)
            return
    pytest.fail("no generation outlasted the taps")


def test_unwired_buttons_make_no_move():
    with Handheld(a_pin="GP2", b_pin="GP3", click_pin="GP4") as handheld:
        saves = handheld.record_saves()
        for pin in (A_PIN, B_PIN, CLICK_PIN):
            InputDriver(handheld).tap_button(pin)
        handheld.run_for(3000)
        assert (saves, handheld.text) == ([], "")


def test_a_button_that_sticks_in_play_is_one_press_and_blocks_no_other():
    with Handheld() as handheld:
        saves = handheld.record_saves()
        handheld.set_switch(B_PIN, True)
        handheld.run_for(3000)
        InputDriver(handheld).push_stick(*RIGHT)
        handheld.run_for(3000)
        assert len(saves) == 1
        InputDriver(handheld).tap_button(A_PIN)
        handheld.run_for(500)
        assert handheld.game.board.cell(3, 4).revealed


@pytest.mark.parametrize("pin", [A_PIN, B_PIN, CLICK_PIN])
def test_a_button_stuck_from_boot_makes_no_move_and_the_game_still_starts(pin):
    with Handheld(boot_ms=0) as handheld:
        saves = handheld.record_saves()
        handheld.set_switch(pin, True)
        handheld.run_for(13_000)
        tracker = CursorTracker(handheld)
        InputDriver(handheld).push_stick(*RIGHT)
        handheld.set_switch(pin, False)
        handheld.run_for(200)
        assert (saves, tracker.cells) == ([], [(3, 4)])
