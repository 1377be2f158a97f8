"""What the LEDs show after a loss."""

import pytest

from minesweeper.game import post_mortem
from minesweeper.palette import CURSOR
from minesweeper_desktop.rigs.input_driver import A_PIN, B_PIN, CLICK_PIN
from support import oracle
from support.handheld import Handheld
from support.pictures import (
    FLAGGED,
    MIDGAME,
    find_pulsing_cells,
    format_frame,
    format_position,
    mark_cells_at,
)

BLAST_MS = 800


def lose_game(handheld):
    handheld.tap_button(A_PIN)
    handheld.run_for(BLAST_MS)


def move_to(handheld, cell):
    handheld.move_by(cell[0] - handheld.game.row, cell[1] - handheld.game.col)


@pytest.mark.parametrize("guess", [(7, 7), (7, 3), (0, 0)], ids=["safe", "mine", "frontier"])
def test_on_a_guess_two_layouts_that_fit_take_turns(guess):
    with Handheld(MIDGAME, guess) as handheld:
        lose_game(handheld)
        frames = [frame for frame in handheld.capture_frames(20_000) if CURSOR not in frame]
        layouts = {frozenset(oracle.find_cells(format_frame(frame), "F")) for frame in frames}
        assert sorted(guess in mines for mines in layouts) == [False, True]
        for mines in layouts:
            rows = mark_cells_at([line.replace("*", ".") for line in MIDGAME], "*", *mines)
            assert len(mines) == 10 and format_position(rows) == format_position(MIDGAME)


def test_each_cell_has_its_verdict_and_a_flag_winks_over_it():
    with Handheld(FLAGGED, (7, 7)) as handheld:
        lose_game(handheld)
        move_to(handheld, (7, 6))
        pictures = {tuple(format_frame(frame)) for frame in handheld.capture_frames(1300)}
        verdicts = ["-sFi    ", "-sjiiii ", "-Fj iFi ", "-Fj iii ", "-siiii  ", "-sssFiii"]
        assert {picture[:6] for picture in pictures} == {
            tuple(verdicts),
            ("-Ffi    ", *verdicts[1:]),
        }
        assert {picture[7][:2] for picture in pictures} == {"--", "FF"}
        assert {picture[7][7] for picture in pictures} == {" ", "F"}


@pytest.mark.parametrize("cell", [(5, 3), (5, 4), (0, 1), (5, 1), (6, 7), (2, 1)])
def test_resting_on_a_provable_cell_pulses_numbers_that_alone_prove_it(cell):
    with Handheld(MIDGAME, (7, 7)) as handheld:
        lose_game(handheld)
        move_to(handheld, cell)
        proof = find_pulsing_cells(handheld.capture_frames(1500))
        assert proof

        def is_proven(clues):
            unknown = oracle.find_cells(MIDGAME, ".*")
            near = sorted(unknown & set().union(*(oracle.get_neighbors(MIDGAME, c) for c in clues)))
            values = set()
            for bits in range(1 << len(near)):
                mines = {other for index, other in enumerate(near) if bits >> index & 1}
                if all(
                    len(oracle.get_neighbors(MIDGAME, clue) & mines)
                    == oracle.count_adjacent_mines(MIDGAME, clue)
                    for clue in clues
                ):
                    values.add(cell in mines)
            return cell in near and len(values) == 1

        assert is_proven(proof)
        assert not any(is_proven(proof - {clue}) for clue in proof)
        move_to(handheld, (7, 2))
        assert not find_pulsing_cells(handheld.capture_frames(1500))


@pytest.mark.parametrize(
    ("fatal_cell", "cell", "text"),
    [
        ((7, 7), (7, 7), "YOU GUESSED: THAT COULD BE A MINE. THE NO-GUESS PROMISE IS NOT EVIDENCE"),
        ((5, 4), (5, 4), "THAT WAS PROVABLY A MINE"),
        ((7, 7), (5, 3), "SAFE: YOU COULD HAVE REVEALED THIS"),
        ((7, 7), (0, 1), "WRONG FLAG: PROVABLY SAFE"),
        ((7, 7), (1, 2), "REVEALED: 2 MINES AROUND IT"),
    ],
)
def test_the_words_come_on_request(fatal_cell, cell, text):
    with Handheld(FLAGGED, fatal_cell) as handheld:
        lose_game(handheld)
        move_to(handheld, cell)
        handheld.tap_button(CLICK_PIN)
        handheld.tap_button(A_PIN)
        assert handheld.read_marquee() == text + ". A: NEW GAME. B: TAKE BACK"


def test_b_takes_the_move_back_while_the_words_scroll():
    """Punishment had put a mine on (6, 3), which the layout leaves safe."""
    with Handheld(FLAGGED, (6, 3)) as handheld:
        lose_game(handheld)
        handheld.choose_page("Why")
        handheld.run_for(1000)
        handheld.tap_button(B_PIN)
        assert handheld.read_board() == format_position(FLAGGED)
        handheld.choose_page("Punish")
        handheld.tap_button(B_PIN)
        handheld.tap_button(A_PIN)
        assert handheld.read_board() == format_position(mark_cells_at(FLAGGED, "o", (6, 3)))


@pytest.mark.parametrize("is_analysis_endless", [False, True])
@pytest.mark.parametrize("action", [A_PIN, B_PIN, "new classic", "back"])
def test_undo_and_new_game_work_as_soon_as_the_blast_is_over(
    monkeypatch, action, is_analysis_endless
):
    def analyze_for_ever(*arguments):
        while True:
            yield

    if is_analysis_endless:
        monkeypatch.setattr(post_mortem, "analyze_loss_job", analyze_for_ever)
    with Handheld(MIDGAME, (7, 7)) as handheld:
        handheld.type_line("")
        lose_game(handheld)
        handheld.tap_button(action) if action in (A_PIN, B_PIN) else handheld.type_line(action)
        is_undo = action in (B_PIN, "back")
        assert handheld.read_board() == (format_position(MIDGAME) if is_undo else ["-" * 8] * 8)
