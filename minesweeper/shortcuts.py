"""Rules that spare logical play most of its searches. The terms are those of `propagation`.

Each is sound but incomplete: the search finds whatever they miss.
"""

from .grid import Grid
from .propagation import find_swappable_pairs


def propagate_distant_pairs(
    clue_mask: int, mine_mask: int, safe_mask: int, along: int, across: int
) -> int:
    """Return the cells that a pair of clues with one cell between them decides.

    L L . R R     A and B share only the middle line, so their difference is that of
    L A . B R     the blocks L and R. It decides both exactly when one block holds no
    L L . R R     mine and the other no safe cell.
    """
    mine_line_mask = mine_mask | mine_mask << across | mine_mask >> across
    safe_line_mask = safe_mask | safe_mask << across | safe_mask >> across
    # Each bit stands for the block L of a clue at that cell. R is the block three steps further.
    mine_block_mask = mine_line_mask | mine_line_mask << along
    safe_block_mask = safe_line_mask | safe_line_mask << along
    three_along = 3 * along
    ambiguous_mask = (mine_block_mask | safe_block_mask >> three_along) & (
        safe_block_mask | mine_block_mask >> three_along
    )
    pair_mask = clue_mask & clue_mask >> 2 * along & ~ambiguous_mask
    pair_mask |= pair_mask << three_along
    line_mask = pair_mask | pair_mask >> along
    return (line_mask | line_mask << across | line_mask >> across) & (mine_mask | safe_mask)


def propagate_mine_total(grid: Grid, clue_mask: int, mine_mask: int, safe_mask: int) -> int:
    """Return the cells that are safe because some clues account for every undecided mine.

    Those clues must share no undecided cell, so that their counts add up. They are chosen greedily.
    """
    if mine_mask & grid.dilate_mask(clue_mask) != mine_mask:
        return 0
    while mine_mask:
        option_mask = grid.get_neighborhood_mask(mine_mask & -mine_mask) & clue_mask
        if not option_mask:
            return 0
        counted_mask = grid.get_neighborhood_mask(option_mask & -option_mask)
        counted_mask &= mine_mask | safe_mask
        mine_mask &= ~counted_mask
        safe_mask &= ~counted_mask
        clue_mask &= ~grid.dilate_mask(counted_mask)
    return safe_mask


def select_search_cells(
    grid: Grid, clue_mask: int, mine_mask: int, safe_mask: int, interior_mask: int
) -> int:
    """Return a subset of `safe_mask` that has a provable cell, if `safe_mask` has one."""
    has_mixed_interior = interior_mask & mine_mask and interior_mask & safe_mask
    undecided_mask = mine_mask | safe_mask
    skipped_mask = 0
    for along, across in (1, grid.stride), (grid.stride, 1):
        # Adjacent cells that touch the same clues could swap if one is a mine. Otherwise they
        # share a verdict, and the first stands for both.
        first_mask = find_swappable_pairs(clue_mask, undecided_mask, undecided_mask, along, across)
        skipped_mask |= first_mask << along | first_mask & mine_mask >> along
        # An interior cell of the right kind restores the mine total after a chain's flip.
        if has_mixed_interior:
            skipped_mask |= find_flippable_chains(clue_mask, mine_mask, safe_mask, along, across)
    return safe_mask & ~skipped_mask


def find_flippable_chains(
    clue_mask: int, mine_mask: int, safe_mask: int, along: int, across: int
) -> int:
    """Return the cells of each chain whose flip changes no clue, and the mine total by at most 1.

    A B . A B . A     A chain alternates between mines and safe cells, one or two steps apart.
    . 1 1 1 1 1 .     Each line across it is balanced: it touches as many A as B, or has no clue.

    A pass in each direction finds the cells that a partial chain reaches. In an `open` mask, the
    lines behind the cell are balanced. In a `closed` mask, the cell's own line is too.
    """
    undecided_mask = mine_mask | safe_mask
    clue_line_mask = clue_mask | clue_mask << across | clue_mask >> across
    clueless_mask = undecided_mask & ~clue_line_mask
    two_along = 2 * along
    # The first cell of each mine and safe cell that are one step apart, and two.
    near_mask = mine_mask & safe_mask >> along | safe_mask & mine_mask >> along
    far_mask = mine_mask & safe_mask >> two_along | safe_mask & mine_mask >> two_along

    forward_open_mask = undecided_mask & ~(clue_line_mask << along)
    previous_mask = -1
    while forward_open_mask != previous_mask:
        previous_mask = forward_open_mask
        forward_closed_mask = previous_mask & clueless_mask | (previous_mask & near_mask) << along
        forward_open_mask |= (forward_closed_mask & far_mask) << two_along

    backward_open_mask = undecided_mask & ~(clue_line_mask >> along)
    previous_mask = -1
    while backward_open_mask != previous_mask:
        previous_mask = backward_open_mask
        backward_closed_mask = previous_mask & clueless_mask | previous_mask >> along & near_mask
        backward_open_mask |= backward_closed_mask >> two_along & far_mask

    return forward_open_mask & backward_closed_mask | forward_closed_mask & backward_open_mask
