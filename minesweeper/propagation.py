"""Constraint propagation: single-clue and two-clue rules, applied to the whole board at once.

A clue is a revealed number. Nothing is counted: the layout is known here, and each rule fires
exactly when its conclusion is true, so the result still depends only on what the player sees.
`mine_mask` and `safe_mask` are the undecided hidden cells of each kind. `along` and `across` are
the bit offsets of one step along a pair of cells and across it.
"""

from .grid import Grid


def propagate_single_clues(grid: Grid, clue_mask: int, target_mask: int, opposite_mask: int) -> int:
    """Return the cells of `target_mask` beside a clue that touches none of `opposite_mask`."""
    return grid.dilate_mask(clue_mask & ~grid.dilate_mask(opposite_mask)) & target_mask


def propagate_clue_pairs(
    clue_mask: int, mine_mask: int, safe_mask: int, along: int, across: int
) -> int:
    """Return the cells that a pair of adjacent clues decides.

    L . . R     A and B share every neighbour but the lines L and R, so their difference
    L A B R     is that of the lines. It decides both exactly when one line holds no
    L . . R     mine and the other no safe cell.
    """
    mine_line_mask = mine_mask | mine_mask << across | mine_mask >> across
    safe_line_mask = safe_mask | safe_mask << across | safe_mask >> across
    two_along = 2 * along
    ambiguous_mask = (mine_line_mask << along | safe_line_mask >> two_along) & (
        safe_line_mask << along | mine_line_mask >> two_along
    )
    pair_mask = clue_mask & clue_mask >> along & ~ambiguous_mask
    line_mask = pair_mask >> along | pair_mask << two_along
    return (line_mask | line_mask << across | line_mask >> across) & (mine_mask | safe_mask)


def find_swappable_pairs(
    clue_mask: int, mine_mask: int, safe_mask: int, along: int, across: int
) -> int:
    """Return the first cell of each adjacent mine and safe cell that touch the same clues.

    They do if the lines L and R of the diagram above hold no clue.
    """
    clue_line_mask = clue_mask | clue_mask << across | clue_mask >> across
    mixed_pair_mask = mine_mask & safe_mask >> along | safe_mask & mine_mask >> along
    return mixed_pair_mask & ~(clue_line_mask << along | clue_line_mask >> 2 * along)
