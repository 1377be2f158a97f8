"""Games in positions where the analysis is slow, or beyond the solver's limits."""

import pytest

from minesweeper.game import post_mortem
from minesweeper.game.events import FLAGGED, MOVE_REJECTED
from minesweeper.game.move import HINT, REVEAL, TOGGLE_FLAG, Move
from minesweeper.solver import Solver
from minesweeper_desktop.rigs.input_driver import A_PIN
from minesweeper_desktop.rigs.protocol import wait_for_output
from support import oracle
from support.console import AGAIN, MOVE, parse_boards
from support.handheld import Handheld
from support.positions import load_cases, mask_to_cells
from support.sessions import create_nvm, open_session_at, play_moves
from support.wasm_rig import WasmRig

CASES = load_cases("lattices.jsonl")
# No cell of `SMALL` is provable.
SMALL, LARGE = CASES[0], CASES[16]


def find_first_guess(case):
    return min(oracle.find_cells(case["verdicts"], "?") & oracle.find_mines(case["rows"]))


def type_line(rig, line):
    """Wait for a whole prompt, since a row of a post-mortem can end as one does."""
    rig.receive_bytes()
    rig.send_bytes(line.encode() + b"\r")
    echo = line.encode() + b"\r\n"
    prompts = AGAIN.encode(), MOVE.encode()
    output = wait_for_output(rig, lambda text: text.partition(echo)[2].endswith(prompts), 20_000)
    return output.partition(echo)[2].decode().replace("\r", "")


def check_symbols(case, get_symbol):
    """Return the cells without a verdict, and check the others."""
    symbols = {cell: get_symbol(*cell) for cell in oracle.find_hidden_cells(case["rows"])}
    for (row, col), symbol in symbols.items():
        assert symbol in ("!", "-", "sX?"["SM?".index(case["verdicts"][row][col])]), (row, col)
    return {cell for cell in symbols if symbols[cell] == "-"}


@pytest.mark.parametrize("cursor", [(4, 8), (10, 22)])
def test_verdicts_appear_nearest_the_cursor_first(cursor):
    def get_distance(cell):
        return max(abs(cell[0] - cursor[0]), abs(cell[1] - cursor[1]))

    session = open_session_at(LARGE["rows"])
    session.submit_move(Move(REVEAL, *find_first_guess(LARGE)))
    while not session.post_mortem:
        session.run_job_step()
    session.move_cursor(*cursor)
    history = []
    revision = None
    while session.run_job_step():
        assert not session.is_busy
        if revision != session.revision:
            revision = session.revision
            get_category = session.post_mortem.get_category
            history.append(check_symbols(LARGE, lambda *cell, get=get_category: get(*cell).symbol))
    assert session.post_mortem.is_complete
    assert history == sorted(history, key=len, reverse=True)
    near_cells = {cell for cell in history[0] if get_distance(cell) <= 2} - history[-1]
    far_cells = {cell for cell in history[0] if get_distance(cell) >= 10}
    assert near_cells
    pending_cells = next(cells for cells in history if not cells & near_cells)
    assert len(pending_cells & far_cells) > len(far_cells) // 2
    assert len(history[-1]) < len(history[0]) // 5


def test_a_guess_beyond_the_limits_is_not_punished(monkeypatch):
    monkeypatch.setattr(Solver, "max_work", 1)
    outcomes = set()
    for cell in sorted(oracle.find_cells(SMALL["rows"], "."))[::3]:
        session = open_session_at(SMALL["rows"])
        play_moves(session, Move(REVEAL, *cell))
        game = session.game
        assert game.board.cell(*cell).revealed != bool(game.fatal_mask)
        outcomes.add(game.is_over)
    assert outcomes == {False, True}


def test_a_hint_beyond_the_limits_is_rejected(monkeypatch):
    monkeypatch.setattr(Solver, "max_work", 1)
    session = open_session_at(SMALL["rows"])
    play_moves(session, Move(HINT))
    assert (session.hint, session.last_event) == (None, MOVE_REJECTED)


def test_a_later_move_cancels_a_slow_hint():
    def count_steps(*moves):
        session = open_session_at(SMALL["rows"])
        events = []
        session.add_listener(lambda _, event: events.append(event))
        for move in moves:
            session.submit_move(move)
        return len(list(iter(session.run_job_step, False))), events

    step_count, events = count_steps(Move(HINT), Move(TOGGLE_FLAG, *find_first_guess(SMALL)))
    assert events == [FLAGGED]
    assert step_count < 60 < count_steps(Move(HINT))[0] / 2


def test_the_console_says_that_it_found_no_hint():
    with Handheld(SMALL["rows"], (0, 0)) as handheld:
        type_line(handheld, "board")
        assert "No safe cell was found." in type_line(handheld, "hint")


def test_the_panel_and_the_console_mark_cells_beyond_the_limits(monkeypatch):
    monkeypatch.setattr(post_mortem, "_MAX_WORK", 1)
    with Handheld(SMALL["rows"], find_first_guess(SMALL)) as handheld:
        handheld.tap_button(A_PIN)
        handheld.run_for(2000)
        unresolved_mask = handheld.globals["session"].post_mortem.unresolved_mask
        row, col = max(mask_to_cells(handheld.game.board, unresolved_mask))
        handheld.move_by(row - handheld.game.row, col - handheld.game.col)
        text = "Not judged: the position is too complex"
        assert handheld.text == text
        assert f"  -  {text}" in type_line(handheld, "board")
        assert type_line(handheld, f"why {col + 1} {row + 1}") == f"{text}.\n{AGAIN}"


@pytest.mark.parametrize("case", [CASES[5], CASES[9]], ids=["whole board", "windows"])
def test_the_deployed_firmware_judges_a_lattice(case):
    row, col = find_first_guess(case)
    with WasmRig(nvm=create_nvm(case["rows"], (row, col))) as rig:
        rig.run_for(500)
        type_line(rig, "board")
        type_line(rig, f"{col + 1} {row + 1} r")
        # `why` waits for the verdict on its cell.
        for letter, text in (("S", "Safe"), ("?", "Unknown")):
            row, col = max(oracle.find_cells(case["verdicts"], letter))
            assert f"{text}: " in type_line(rig, f"why {col + 1} {row + 1}")
        rig.run_for(5000)
        boards = parse_boards(type_line(rig, "board"))
        assert len(check_symbols(case, lambda *cell: boards[-1][cell])) <= 10
