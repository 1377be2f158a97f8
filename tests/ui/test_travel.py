"""Skipping, jumping and dragging, through the pins."""

from random import Random

import pytest

from minesweeper import punish_guess
from minesweeper.game.options import SUBTRACT_FLAGS
from minesweeper.inputs import PUSH
from minesweeper.ui.framebuffer import FrameBuffer
from minesweeper.ui.stack import ScreenStack
from minesweeper.ui.travel import Travel
from minesweeper_desktop.rigs.input_driver import A_PIN, CLICK_PIN
from support import oracle
from support.handheld import DIRECTIONS, DOWN, DRIVERS, LEFT, RIGHT, UP, Handheld
from support.pictures import MIDGAME, format_position, mark_cells_at
from support.positions import board_to_rows, mask_to_cells
from support.saves import get_undecidable_mask
from support.sessions import PRESETS, open_session, open_session_at, play_logically

# With (2, 5) flagged, all to the right of column 3 and above row 4 is finished.
ONE_FLAG = mark_cells_at(MIDGAME, "F", (2, 5))


def get_cursor(handheld):
    return handheld.game.row, handheld.game.col


def generate_positions(params, count):
    for seed in range(count):
        rng = Random(seed)
        session = open_session(seed=seed)
        session.start_game(params)
        boards = [session.game.board for _ in play_logically(session, rng)][:-1]
        yield from rng.sample(boards, min(len(boards), 2))


def create_travel(board):
    session = open_session_at(board_to_rows(board))
    stack = ScreenStack(session, session.store, FrameBuffer(8, 8), None)
    return Travel(stack), stack


def test_finished_cells_recede_and_the_frontier_stays_bright():
    with Handheld(ONE_FLAG, (7, 7)) as handheld:
        assert handheld.read_board(shows_dimming=True)[:5] == [
            "---1    ",
            "--21iii ",
            "--2 ifi ",
            "--2 iii ",
            "--1111  ",
        ]


def test_a_number_with_too_many_flags_does_not_recede():
    rows = mark_cells_at(mark_cells_at(MIDGAME, "F", (5, 4)), "f", (5, 3))
    with Handheld(rows, (7, 7)) as handheld:
        assert handheld.read_board(shows_dimming=True)[4][4:6] == "1i"


def test_the_option_shows_each_number_less_its_flags():
    rows = mark_cells_at(mark_cells_at(ONE_FLAG, "F", (2, 1)), "f", (5, 3), (5, 2))
    with Handheld(rows, (7, 7), {SUBTRACT_FLAGS: 1}) as handheld:
        assert handheld.read_board(shows_dimming=True)[:5] == [
            "---1    ",
            "--11    ",
            "-F1  f  ",
            "--1     ",
            "--ffs1  ",
        ]


def test_a_push_skips_what_is_finished_and_a_push_back_steps():
    with Handheld(ONE_FLAG, (2, 7)) as handheld:
        cursors = []
        for direction in (LEFT, RIGHT, RIGHT, DOWN):
            handheld.push_stick(*direction)
            cursors.append(get_cursor(handheld))
        assert cursors == [(2, 2), (2, 3), (2, 4), (3, 4)]


def test_a_held_stick_steps_through_finished_cells():
    with Handheld(ONE_FLAG, (2, 1)) as handheld:
        handheld.hold_stick(*RIGHT, 440)
        assert get_cursor(handheld) == (2, 4)


@pytest.mark.parametrize("stick", DRIVERS)
@pytest.mark.parametrize("lag_ms", [0, 10, 25, 50])
def test_a_diagonal_lands_alike_whenever_its_second_axis_engages(stick, lag_ms):
    with Handheld(ONE_FLAG, (1, 7), stick=stick) as handheld:
        driver = DRIVERS[stick](handheld)
        driver.tilt_stick(*LEFT)
        handheld.run_for(lag_ms)
        driver.push_stick(1, -1)
        assert get_cursor(handheld) == (4, 4)


@pytest.mark.parametrize(("params", "count"), [(PRESETS[0], 15), (PRESETS[2], 2)])
def test_taps_in_four_directions_reach_every_cell(params, count):
    for board in generate_positions(params, count):
        travel, stack = create_travel(board)
        game, viewport = stack.session.game, stack.viewport
        states = [(game.row, game.col, viewport.top, viewport.left, None)]
        visited = set(states)
        for state, direction in (
            (state, direction) for state in states for direction in DIRECTIONS
        ):
            game.row, game.col, viewport.top, viewport.left, travel._step_direction = state
            travel.push_cursor(*direction, PUSH)
            state = game.row, game.col, viewport.top, viewport.left, travel._step_direction
            if state not in visited:
                visited.add(state)
                states.append(state)
        assert len({state[:2] for state in states}) == params.width * params.height


def test_travel_is_the_same_on_two_layouts_that_look_alike():
    compared_count = 0
    for board in generate_positions(PRESETS[2], 10):
        if not (mask := get_undecidable_mask(board) & ~board.mine_mask):
            continue
        other = punish_guess(board, *min(mask_to_cells(board, mask)))
        routes = []
        for travel, stack in map(create_travel, (board, other)):
            rng = Random(1)
            routes.append([])
            for _ in range(100):
                direction = rng.randint(-1, 1), rng.randint(-1, 1)
                travel.push_cursor(*direction, PUSH) if any(direction) else travel.jump_cursor()
                routes[-1].append((stack.session.game.row, stack.session.game.col))
        assert routes[0] == routes[1] and other != board
        compared_count += 1
    assert compared_count > 5


@pytest.mark.parametrize("cursor", [(0, 7), (2, 5), (7, 0)], ids=["blank", "flag", "hidden"])
def test_a_long_click_jumps_to_an_unsolved_number_from_any_cell(cursor):
    with Handheld(ONE_FLAG, cursor) as handheld:
        handheld.set_switch(CLICK_PIN, True)
        handheld.run_for(700)
        handheld.set_switch(CLICK_PIN, False)
        landing = handheld.read_cursor()
        assert landing in oracle.find_cells(ONE_FLAG, "o")
        assert oracle.get_neighbors(ONE_FLAG, landing) & oracle.find_cells(ONE_FLAG, ".")
        assert handheld.read_board() == format_position(ONE_FLAG)


def test_a_on_a_number_flags_its_forced_mines_and_the_flags_are_saved():
    rows = mark_cells_at(MIDGAME, "o", (1, 1), (4, 1))
    with Handheld(rows, (2, 2)) as handheld:
        handheld.tap_button(A_PIN)
        expected = format_position(mark_cells_at(rows, "F", (2, 1), (3, 1)))
        assert handheld.read_board() == expected
        handheld.power_cycle()
        handheld.run_for(400)
        assert handheld.read_board() == expected


class TestDrag:
    def drag_stick(self, handheld, hold_ms, *directions):
        handheld.set_switch(A_PIN, True)
        handheld.run_for(hold_ms)
        for direction in directions:
            handheld.push_stick(*direction)
        handheld.set_switch(A_PIN, False)

    def test_acts_on_each_number_that_it_reaches(self):
        with Handheld(MIDGAME, (5, 5)) as handheld:
            handheld.push_stick(*UP)
            self.drag_stick(handheld, 300, LEFT, LEFT)
            rows = mark_cells_at(mark_cells_at(MIDGAME, "F", (5, 4)), "o", (5, 2), (5, 3))
            assert handheld.read_board() == format_position(rows)

    def test_never_reveals_a_hidden_cell_under_the_cursor(self):
        with Handheld(MIDGAME, (4, 2)) as handheld:
            self.drag_stick(handheld, 300, LEFT, DOWN, DOWN, DOWN, RIGHT)
            assert handheld.read_board() == format_position(MIDGAME)

    def test_a_push_that_overlaps_a_tap_is_no_drag(self):
        with Handheld(MIDGAME, (4, 5)) as handheld:
            self.drag_stick(handheld, 80, LEFT)
            assert handheld.read_board() == format_position(mark_cells_at(MIDGAME, "F", (5, 4)))
