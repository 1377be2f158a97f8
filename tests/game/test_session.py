"""The rules of a session, whichever interface drives it."""

import random
from itertools import islice

import pytest

from minesweeper import SAFE, analyze, board_from_rows, is_solvable, parse_game_id, reveal_cell
from minesweeper.game.events import FLAGGED, LOST, MOVE_REJECTED, REVEALED, WON
from minesweeper.game.known_boards import start_known_board
from minesweeper.game.move import CHORD, HINT, REVEAL, TOGGLE_FLAG, UNDO, Move
from minesweeper.game.options import AUTOPILOT, OPTIONS, PUNISH
from minesweeper.game.params import PRESETS
from minesweeper.game.state import ASSISTED, AUTOPILOTED, UNPUNISHED
from support import oracle
from support.oracle import BruteForceOracle
from support.positions import (
    POSITION_KINDS,
    add_random_flags,
    board_to_rows,
    choose_cell,
    find_trivially_safe_cells,
    generate_positions,
    mask_to_cells,
)
from support.sessions import (
    PRESET_NAMES,
    cycle_option,
    describe_state,
    find_unflagged_mines,
    open_session,
    open_session_at,
    play_at,
    play_logically,
    play_moves,
    win_game,
)

CLASSIC, EASY, MEDIUM, HARD, _ = PRESETS
each_level = pytest.mark.parametrize("params", PRESETS, ids=PRESET_NAMES)


def generate_games_in_progress(each_kind, flags=0.0):
    for kind in POSITION_KINDS:
        for rows, _, rng in generate_positions(kind, each_kind):
            if oracle.find_cells(rows, "o") and oracle.find_cells(rows, "."):
                yield add_random_flags(rng, rows, flags), rng


def is_clock_running(session):
    before = session.game.elapsed_ms
    session.advance_clock(1)
    is_running = session.game.elapsed_ms != before
    session.game.elapsed_ms = before
    return is_running


def get_rows(session):
    return board_to_rows(session.game.board)


def get_fatal_cells(session):
    return mask_to_cells(session.game.board, session.game.fatal_mask)


def start_and_reveal(session, params=MEDIUM):
    session.start_game(params)
    play_at(session, REVEAL, (7, 7))
    return session


def win_in_seconds(session, seconds, params=MEDIUM, after_first_reveal=lambda: None):
    """Win a game with this on the clock, and return the best times that then stand."""
    game = start_and_reveal(session, params).game
    after_first_reveal()
    play_moves(session)
    game.elapsed_ms = seconds * 1000
    while not game.is_over:
        safe = mask_to_cells(game.board, game.board.hidden_mask & ~game.board.mine_mask)
        analysis = analyze(game.board)
        play_moves(
            session,
            *(Move(REVEAL, *index) for index in sorted(safe) if analysis.verdict(*index) == SAFE),
        )
    assert game.is_won
    return get_best_times(session)


def get_best_times(session):
    return {
        (PRESETS[params].name, rules): tenths / 10
        for params, times in enumerate(describe_state(session)["best"])
        for rules, tenths in enumerate(times)
        if tenths
    }


# Reveals and flags


@each_level
def test_the_first_reveal_is_free_and_the_board_needs_no_guess(params):
    session = open_session()
    for first in [(0, 0), (4, 5), (params.height - 1, params.width - 1)]:
        session.start_game(params)
        assert not is_clock_running(session)
        play_at(session, REVEAL, first)
        board = session.game.board
        assert board.cell(*first).revealed
        assert (board.cell(*first).adjacent, board.mines) == (0, params.mine_count)
        assert is_solvable(board, *first)
        assert is_clock_running(session) != session.game.is_won


def test_a_flag_set_before_the_first_reveal_stays():
    session = open_session()
    play_moves(session, Move(TOGGLE_FLAG, 3, 4), Move(REVEAL, 3, 3))
    assert mask_to_cells(session.game.board, session.game.board.flag_mask) == {(3, 4)}
    assert not session.game.board.cell(3, 4).revealed


@each_level
def test_a_logical_player_never_dies(params):
    session = open_session()
    for _ in range(3):
        session.start_game(params)
        win_game(session)
        assert (session.last_event, is_clock_running(session)) == (WON, False)


@pytest.mark.parametrize("punish", [True, False])
def test_a_reveal_kills_exactly_when_the_rules_say(punish):
    guesses = 0
    for rows, _ in generate_games_in_progress(20, flags=0.1):
        safe = BruteForceOracle(rows).find_safe_cells()
        for cell in oracle.find_cells(rows, ".*"):
            session = open_session_at(rows)
            session.option_values[PUNISH.index] = punish
            play_moves(session, Move(REVEAL, *cell))
            guessed = cell not in safe and cell not in oracle.find_mines(rows)
            guesses += guessed
            if cell in oracle.find_mines(rows) or (guessed and punish):
                assert (get_fatal_cells(session), get_rows(session)) == ({cell}, rows)
                assert (session.last_event, is_clock_running(session)) == (LOST, False)
            else:
                assert (get_fatal_cells(session), get_rows(session)) == (
                    set(),
                    oracle.reveal_cells(rows, {cell}),
                )
    assert guesses >= 50


@pytest.mark.parametrize("cell", [(0, 0), (0, 1), (0, 2)], ids=["open", "flag", "wrong flag"])
def test_revealing_an_open_or_flagged_cell_is_refused(cell):
    session = open_session_at(["oFf.*"])
    before = describe_state(session)
    play_moves(session, Move(REVEAL, *cell))
    assert (session.last_event, session.revision, describe_state(session)) == (
        MOVE_REJECTED,
        0,
        before,
    )


def test_flags_count_down_the_mines_right_or_wrong():
    session = start_and_reveal(open_session())
    board = session.game.board
    cells = sorted(mask_to_cells(board, board.hidden_mask))[:41]
    play_moves(session, Move(TOGGLE_FLAG, 7, 7))
    for flags, cell in enumerate(cells):
        assert session.game.remaining_mine_count == 40 - flags
        play_moves(session, Move(TOGGLE_FLAG, *cell))
    assert (session.last_event, session.game.remaining_mine_count) == (FLAGGED, -1)
    play_moves(session, *(Move(TOGGLE_FLAG, *cell) for cell in cells))
    assert session.game.board == board


@pytest.mark.parametrize("last", [(0, 1), (0, 2)], ids=["lost", "won"])
def test_nothing_moves_once_the_game_is_over(last):
    session = open_session_at(["o*."])
    play_moves(session, Move(REVEAL, *last))
    assert session.game.is_over
    before = describe_state(session)
    for kind in (REVEAL, TOGGLE_FLAG, CHORD):
        play_moves(session, *(Move(kind, 0, col) for col in range(3)), Move(HINT))
    assert describe_state(session) == before


# Chords


@pytest.mark.parametrize("punish", [True, False])
def test_a_chord_is_judged_on_what_was_known_before_it(punish):
    outcomes = set()
    punished = 0
    for rows, _ in generate_games_in_progress(60, flags=0.35):
        safe = BruteForceOracle(rows).find_safe_cells()
        for cell in oracle.find_cells(rows, "o"):
            around = oracle.get_neighbors(rows, cell)
            targets = around & oracle.find_cells(rows, ".*")
            ready = len(around & oracle.find_cells(rows, "Ff")) == oracle.count_adjacent_mines(
                rows, cell
            )
            fatal_targets = targets - safe if punish else targets & oracle.find_mines(rows)
            session = open_session_at(rows)
            session.option_values[PUNISH.index] = punish
            play_moves(session, Move(CHORD, *cell))
            if targets and around - oracle.find_cells(rows, "o") <= oracle.find_mines(rows):
                assert get_rows(session) == oracle.mark_cells(rows, targets, "F")
            elif not (ready and targets):
                assert (session.last_event, get_rows(session)) == (MOVE_REJECTED, rows)
            elif fatal_targets:
                assert (session.last_event, get_rows(session)) == (LOST, rows)
                assert (
                    get_fatal_cells(session)
                    == {(session.game.row, session.game.col)}
                    <= fatal_targets
                )
            else:
                assert get_rows(session) == oracle.reveal_cells(rows, targets)
                assert not session.game.fatal_mask
            outcomes.add(session.last_event)
            punished += session.last_event == LOST and not targets & oracle.find_mines(rows)
    assert outcomes == {MOVE_REJECTED, FLAGGED, LOST, REVEALED, WON}
    assert (punished > 0) == punish


# The post-mortem and take-back


def test_the_post_mortem_matches_the_oracle():
    verdicts = set()
    for rows, rng in generate_games_in_progress(40, flags=0.2):
        safe, mines = BruteForceOracle(rows).prove_cells()
        if not (unsafe_cells := oracle.find_cells(rows, ".*") - safe):
            continue
        fatal = choose_cell(rng, unsafe_cells)
        session = open_session_at(rows)
        play_moves(session, Move(REVEAL, *fatal))
        post_mortem = session.post_mortem
        for cell in oracle.find_hidden_cells(rows):
            kinds = "s", "X", "?"
            if cell in oracle.find_cells(rows, "Ff"):
                kinds = "w", "F", "g"
            expected = kinds[0 if cell in safe else 1 if cell in mines else 2]
            assert post_mortem.get_category(*cell).symbol == ("!" if cell == fatal else expected), (
                rows,
                cell,
            )
        assert ("guessed" in post_mortem.summary) == (fatal not in mines)
        assert fatal in mask_to_cells(session.game.board, post_mortem.mine_mask)
        verdicts.add(post_mortem.summary)
    assert len(verdicts) == 2


def test_a_take_back_returns_to_the_original_layout():
    rows = ["oo.", "o*.", "...", "..*"]
    session = open_session_at(rows)
    play_moves(session, Move(REVEAL, 3, 0))
    assert (3, 0) in mask_to_cells(session.game.board, session.post_mortem.mine_mask)
    session.submit_move(Move(UNDO))
    assert (get_rows(session), session.post_mortem) == (rows, None)
    assert session.game.is_in_progress
    assert is_clock_running(session)
    assert session.game.status_flags & ASSISTED


# Hints


def test_a_hint_moves_the_cursor_and_lasts_until_the_next_change():
    session = start_and_reveal(open_session())
    board = session.game.board
    play_moves(session, Move(HINT))
    assert session.hint.cell_mask == session.game.cursor_mask
    assert session.game.board is board
    assert session.game.status_flags & ASSISTED
    play_moves(session, Move(REVEAL, session.game.row, session.game.col))
    assert (session.hint, session.game.fatal_mask) == (None, 0)


@pytest.mark.parametrize("rows", [["..", ".*"], ["o.", "*."]], ids=["not begun", "nothing safe"])
def test_a_hint_with_nothing_to_say_is_refused_and_costs_nothing(rows):
    session = open_session_at(rows)
    play_moves(session, Move(HINT))
    assert (session.last_event, session.hint, session.game.status_flags & ASSISTED) == (
        MOVE_REJECTED,
        None,
        0,
    )


# Best times


def test_only_a_faster_win_replaces_a_best_time():
    session = open_session()
    for seconds, best, new in [(90, 90, True), (95, 90, False), (90, 90, False), (61, 61, True)]:
        assert win_in_seconds(session, seconds) == {("medium", 0): best}
        assert session.store.records.is_new_best == new


def test_each_level_and_rule_set_has_its_own_best_time():
    session = open_session()
    expected = {}
    for seconds, (params, option, rules) in enumerate(
        [
            (HARD, PUNISH, UNPUNISHED),
            (HARD, AUTOPILOT, UNPUNISHED | AUTOPILOTED),
            (HARD, PUNISH, AUTOPILOTED),
            (HARD, AUTOPILOT, 0),
            (MEDIUM, PUNISH, UNPUNISHED),
        ],
        100,
    ):
        cycle_option(session, option)
        expected[params.name, rules] = seconds
        assert win_in_seconds(session, seconds, params) == expected


def test_a_game_counts_under_the_most_lenient_rules_that_it_used():
    session = open_session()

    def make_unpunished_move():
        cycle_option(session, PUNISH)
        list(islice(play_logically(session, random.Random(1), flags=False), 1))
        cycle_option(session, PUNISH)

    assert win_in_seconds(session, 50, after_first_reveal=make_unpunished_move) == {
        ("medium", UNPUNISHED): 50
    }


def test_an_option_tried_without_a_move_changes_no_rule_set():
    session = open_session()

    def toggle_twice():
        cycle_option(session, PUNISH)
        cycle_option(session, PUNISH)

    assert win_in_seconds(session, 50, after_first_reveal=toggle_twice) == {("medium", 0): 50}


@pytest.mark.parametrize("assistance", ["hint", "take-back"])
def test_an_assisted_win_sets_no_time_and_the_next_game_starts_clean(assistance):
    session = open_session()

    def use_assistance():
        if assistance == "hint":
            play_moves(session, Move(HINT))
        else:
            play_moves(session, Move(REVEAL, *find_unflagged_mines(session)[0]))
            session.submit_move(Move(UNDO))

    assert win_in_seconds(session, 50, after_first_reveal=use_assistance) == {}
    assert not session.store.records.is_new_best
    assert win_in_seconds(session, 70) == {("medium", 0): 70}


@pytest.mark.parametrize(
    ("top", "bottom", "autopilot"),
    [("..........", "**********", False), ("*.........", "****.*****", True)],
)
def test_a_board_that_the_first_click_wins_sets_no_time(top, bottom, autopilot):
    class FixedBoardSource:
        is_repeatable = False

        def take_board_job(self, params, row, col, logic):
            yield
            return board_from_rows([top, *["." * 10] * 8, bottom])

    session = open_session(board_source=FixedBoardSource())
    session.option_values[AUTOPILOT.index] = autopilot
    start_and_reveal(session, EASY)
    assert (session.game.is_won, session.store.records.is_new_best, get_best_times(session)) == (
        True,
        False,
        {},
    )


# The autopilot


def apply_single_clues(rows):
    while safe := find_trivially_safe_cells(rows):
        rows = oracle.reveal_cells(rows, safe)
    return oracle.find_cells(rows, "o")


def test_the_autopilot_plays_what_single_numbers_decide_whatever_the_flags():
    moved = 0
    for plain, rng in generate_games_in_progress(60):
        rows = add_random_flags(rng, plain)
        session = open_session_at(rows)
        cycle_option(session, AUTOPILOT)
        play_moves(session)
        after = get_rows(session)
        assert not session.game.fatal_mask
        assert oracle.find_cells(after, "o") == apply_single_clues(plain), rows
        assert oracle.find_cells(after, "f") <= oracle.find_cells(rows, "f"), rows
        assert (
            oracle.find_cells(after, "F") - oracle.find_cells(rows, "F")
            <= BruteForceOracle(after).prove_cells()[1]
        )
        moved += oracle.find_cells(after, "o") != oracle.find_cells(rows, "o")
    assert moved >= 30


def test_the_autopilot_is_off_until_chosen_and_then_follows_each_reveal():
    session = start_and_reveal(open_session(), HARD)
    board = session.game.board
    assert board == reveal_cell(board.copy_with_masks(0, 0), 7, 7)
    cycle_option(session, AUTOPILOT)
    play_moves(session)
    for _ in play_logically(session, random.Random(1), flags=False):
        assert not find_trivially_safe_cells(get_rows(session))
    assert session.game.is_won
    assert session.game.status_flags & AUTOPILOTED


# The queue


def test_moves_made_during_generation_are_played_after_it_in_order():
    one_by_one = start_and_reveal(open_session(), HARD)
    mine = find_unflagged_mines(one_by_one)[0]
    other = find_unflagged_mines(one_by_one)[1]
    session = open_session()
    session.start_game(HARD)
    session.submit_move(Move(REVEAL, 7, 7))
    session.run_job_step()
    assert not session.game.board.revealed_mask
    play_moves(session, Move(TOGGLE_FLAG, *mine), Move(REVEAL, *mine), Move(REVEAL, *other))
    assert session.game.board.revealed_mask == one_by_one.game.board.revealed_mask
    assert mask_to_cells(session.game.board, session.game.board.flag_mask) == {mine}
    assert get_fatal_cells(session) == {other}


def test_a_queued_chord_sees_the_flag_queued_before_it():
    session = open_session_at(["o*.", "o..", "ooo"])
    play_moves(session, Move(TOGGLE_FLAG, 0, 1), Move(CHORD, 0, 0))
    assert get_rows(session) == ["oF.", "oo.", "ooo"]


def test_a_new_game_drops_the_moves_that_were_waiting():
    session = open_session()
    session.start_game(HARD)
    session.submit_move(Move(REVEAL, 7, 7))
    session.submit_move(Move(TOGGLE_FLAG, 15, 29))
    session.run_job_step()
    session.start_game(CLASSIC)
    while session.run_job_step() or session.run_prefetch_step():
        pass
    assert session.game.board == board_from_rows(["." * 8] * 8)


def test_idle_time_prefetches_so_that_the_first_reveal_needs_none():
    session = open_session()
    session.start_game(HARD)
    while session.run_job_step() or session.run_prefetch_step():
        pass
    assert not session.game.board.revealed_mask
    session.submit_move(Move(REVEAL, session.game.row, session.game.col))
    session.run_job_step()
    assert session.game.board.revealed_mask


@pytest.mark.parametrize("option", OPTIONS, ids=lambda option: option.title)
def test_an_option_cycles_through_its_choices(option):
    session = open_session()
    before = list(session.option_values)
    seen = set()
    for _ in range(len(option.labels)):
        cycle_option(session, option)
        seen.add(session.option_values[option.index])
    assert (seen, list(session.option_values)) == (set(range(len(option.labels))), before)


def test_cancelling_a_game_id_leaves_a_size_that_can_be_generated():
    session = open_session()
    start_known_board(session, *parse_game_id("3x3:2,0,u808"))
    session.cancel_generation()
    play_moves(session, Move(REVEAL, 1, 1))
    assert session.game.board.cell(1, 1).revealed
