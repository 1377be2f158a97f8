"""Whole games through bouncing pins, by a player that sees only the LEDs."""

from random import Random

import pytest

from minesweeper.game.options import AUTOPILOT, BRIGHTNESS, PALETTE, PUNISH
from minesweeper_desktop.bot.reference_solver import get_neighbors
from minesweeper_desktop.rigs.input_driver import A_PIN, B_PIN
from support.handheld import Handheld

GAMES = [("classic", 30), ("easy", 10), ("medium", 5), ("hard", 4)]


def find_undecidable_cells(bot):
    deductions = bot.deduce_cells()
    grid = bot.params.grid
    cells = get_neighbors(grid.width, grid.height).keys()
    return sorted(cells - bot.numbers.keys() - deductions.safe - deductions.mines)


def play_up_to_a_guess(bot, rng):
    """Start classic games until one offers a cell that could be a mine, some moves in."""
    while True:
        bot.start_game("classic")
        for _ in range(rng.randint(1, 4)):
            if bot.is_won is None:
                bot.play_move()
        if bot.is_won is None and (cells := find_undecidable_cells(bot)):
            return rng.choice(cells)


@pytest.mark.parametrize(("level", "games"), GAMES)
def test_a_logical_player_never_dies(level, games):
    with Handheld() as handheld:
        for _ in range(games):
            handheld.bot.start_game(level)
            assert handheld.bot.play_to_end()


@pytest.mark.parametrize("first", [(0, 0), (0, 7), (7, 3), (6, 6)])
def test_any_first_cell_is_an_opening_that_leads_to_a_win(first):
    with Handheld() as handheld:
        handheld.bot.join_game("classic")
        handheld.bot.reveal_cell(first)
        assert handheld.bot.numbers[first] == 0
        assert handheld.bot.play_to_end()


@pytest.mark.parametrize("palette", range(len(PALETTE.labels)))
@pytest.mark.parametrize("brightness", [0, len(BRIGHTNESS.labels) - 1])
def test_the_leds_are_enough_in_any_palette_at_any_brightness(palette, brightness):
    with Handheld(options={PALETTE: palette, BRIGHTNESS: brightness}) as handheld:
        handheld.bot.start_game("medium")
        assert handheld.bot.play_to_end()


def test_a_guesser_always_dies():
    rng = Random(1)
    with Handheld() as handheld:
        for _ in range(15):
            handheld.bot.reveal_cell(play_up_to_a_guess(handheld.bot, rng))
            assert handheld.bot.is_won is False
            handheld.run_for(900)
            assert handheld.text == "You guessed: that could be a mine"


def test_without_punishment_a_guess_is_a_matter_of_luck():
    rng = Random(1)
    survived = 0
    with Handheld(options={PUNISH: 0}) as handheld:
        for _ in range(25):
            handheld.bot.reveal_cell(play_up_to_a_guess(handheld.bot, rng))
            survived += handheld.bot.is_won is not False
    assert 12 < survived < 25


def test_a_game_that_is_taken_back_can_still_be_won():
    with Handheld() as handheld:
        bot = handheld.bot
        guess = play_up_to_a_guess(bot, Random(2))
        before = handheld.read_board()
        bot.reveal_cell(guess)
        handheld.run_for(3000)
        handheld.tap_button(B_PIN)
        assert handheld.read_board() == before
        bot.join_game("classic", guess)
        assert bot.play_to_end()
        assert ", ASSISTED!" in handheld.read_marquee()


def follow_hints(handheld):
    for _ in range(64):
        if handheld.text:
            return
        handheld.take_hint()
        if handheld.text.startswith("Wrong flag"):
            handheld.tap_button(B_PIN)
        handheld.tap_button(A_PIN)
        handheld.run_for(100)


@pytest.mark.parametrize("autopilot", [0, 1])
@pytest.mark.parametrize("seed", range(6))
def test_hints_and_autopilot_win_in_spite_of_wrong_flags(seed, autopilot):
    """There are more flags than mines, and all are set before the first reveal."""
    with Handheld(options={AUTOPILOT: autopilot}, seed=seed) as handheld:
        bot = handheld.bot
        bot.join_game("classic")
        for cell in Random(seed).sample(sorted(get_neighbors(8, 8).keys() - {(3, 3)}), 14):
            bot.toggle_flag(cell)
        bot.move_to((3, 3))
        handheld.tap_button(A_PIN)
        handheld.run_for(100)
        follow_hints(handheld)
        assert handheld.text.startswith("Won in")
