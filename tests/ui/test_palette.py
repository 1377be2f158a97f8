"""The colours that share a screen stay apart at every brightness, as the LEDs show them."""

from itertools import combinations, product

import pytest
from coloraide import Color

from minesweeper.game.post_mortem import CATEGORIES
from minesweeper.palette import (
    BLANK,
    BRIGHTNESS_GAINS,
    CLEAR,
    CURSOR,
    DIM_OFFSET,
    FLAG,
    HIDDEN,
    IDLE_GAIN,
    PALETTES,
    WALL,
    build_color_table,
)
from minesweeper.ui.screens import minimap
from minesweeper_desktop.rendering.colors import unpack_color

# Distances are in Oklab, where about 0.02 is the least that can be seen side by side.
MIN_GLANCE_DISTANCE = {"standard": 0.15, "colour-blind": 0.11}
MIN_FOCUSED_DISTANCE = {"standard": 0.10, "colour-blind": 0.07}
MIN_ADJACENT_DISTANCE = {"standard": 0.05, "colour-blind": 0.03}
# Room light on the panel. Without it, any glimmer would count as far from a dark LED.
GLARE = 0.2
# A linear panel, and one that stays dark up to level 2, each with the fraction of the minimum
# distance that it must keep.
DEAD_LEVELS = {0: 1, 2: 0.85}

NAMES = [name for name, _ in PALETTES]
NUMBERS = range(1, 9)
COMMON = [BLANK, 1, 2, 3, 4, FLAG, HIDDEN, CURSOR]
VERDICTS = [*{category.color_index for category in CATEGORIES}, BLANK, CURSOR]

each_vision = pytest.mark.parametrize(
    ("palette", "vision"),
    [
        ("standard", None),
        ("colour-blind", None),
        ("colour-blind", "protan"),
        ("colour-blind", "deutan"),
    ],
)


def find_close_pairs(palette, vision, pairs, min_distance):
    """Return the pairs that are too close at any brightness, on either kind of panel."""
    pairs = list(pairs)
    return {
        (gain, dead_level, pair): distance
        for gain, dead_level in product(BRIGHTNESS_GAINS, DEAD_LEVELS)
        for pair, distance in measure_distances(palette, vision, pairs, gain, dead_level).items()
        if distance < min_distance * DEAD_LEVELS[dead_level]
    }


def measure_distances(palette, vision, pairs, gain, dead_level):
    table = [
        [max(0, level - dead_level) / gain for level in unpack_color(color)]
        for color in build_color_table(NAMES.index(palette), gain)
    ]
    white = max(table[CURSOR]) + GLARE
    seen = [Color("srgb-linear", [(step + GLARE) / white for step in color]) for color in table]
    if vision:
        seen = [color.filter(vision).clip("srgb-linear") for color in seen]
    return {(a, b): round(seen[a].delta_e(seen[b], method="ok"), 3) for a, b in pairs}


@each_vision
def test_the_board_in_play(palette, vision):
    assert not find_close_pairs(
        palette, vision, combinations(COMMON, 2), MIN_GLANCE_DISTANCE[palette]
    )
    all_pairs = combinations([*COMMON, 5, 6, 7, 8, WALL], 2)
    assert not find_close_pairs(palette, vision, all_pairs, MIN_FOCUSED_DISTANCE[palette])


@each_vision
def test_a_pulse_shows(palette, vision):
    pulses = [(color_index, color_index + DIM_OFFSET) for color_index in [*NUMBERS, FLAG]]
    assert not find_close_pairs(palette, vision, pulses, MIN_GLANCE_DISTANCE[palette])


@each_vision
def test_the_post_mortem(palette, vision):
    assert not find_close_pairs(
        palette, vision, combinations(VERDICTS, 2), MIN_FOCUSED_DISTANCE[palette]
    )
    dimmed = product([number + DIM_OFFSET for number in NUMBERS], [*VERDICTS, WALL])
    assert not find_close_pairs(palette, vision, dimmed, MIN_ADJACENT_DISTANCE[palette])


@each_vision
def test_no_verdict_looks_like_a_number(palette, vision):
    pairs = product(NUMBERS, [FLAG, HIDDEN, CLEAR])
    assert not find_close_pairs(palette, vision, pairs, MIN_FOCUSED_DISTANCE[palette])
    assert {category.color_index for category in CATEGORIES} == {FLAG, HIDDEN, CLEAR}


@each_vision
def test_the_map(palette, vision):
    color_indices = [minimap.UNTOUCHED, minimap.UNSOLVED, minimap.SOLVED, CURSOR]
    assert not find_close_pairs(
        palette, vision, combinations(color_indices, 2), MIN_FOCUSED_DISTANCE[palette]
    )


@pytest.mark.parametrize("vision", ["protan", "deutan"])
def test_the_standard_palette_would_not_do_for_the_colour_blind(vision):
    pairs = combinations([*NUMBERS, FLAG, HIDDEN], 2)
    assert find_close_pairs("standard", vision, pairs, MIN_FOCUSED_DISTANCE["colour-blind"])


@pytest.mark.parametrize("palette", range(len(PALETTES)))
def test_numbers_and_flags_outshine_hidden_cells_and_walls(palette):
    peaks = [max(unpack_color(color)) for color in build_color_table(palette, BRIGHTNESS_GAINS[0])]
    assert min(peaks[1 : FLAG + 1]) >= 2.5 * max(peaks[HIDDEN], peaks[WALL])


@pytest.mark.parametrize("palette", range(len(PALETTES)))
@pytest.mark.parametrize("gain", BRIGHTNESS_GAINS)
def test_brightness_keeps_every_hue_and_dimming_darkens_no_channel(palette, gain):
    def get_levels(gain):
        return [
            level for color in build_color_table(palette, gain) for level in unpack_color(color)
        ]

    steps = [level // 12 for level in get_levels(12)]
    assert get_levels(gain) == [step and max(3, step * gain) for step in steps]
    assert [level >= 3 for level in get_levels(IDLE_GAIN)] == list(map(bool, steps))
    assert sum(get_levels(IDLE_GAIN)) < sum(get_levels(gain))
