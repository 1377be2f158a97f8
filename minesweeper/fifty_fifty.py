"""A quick test that rejects many layouts before the solver sees them."""

from .grid import Grid


def has_fifty_fifty(grid: Grid, mine_mask: int) -> bool:
    """Return whether a chain or a square remains a 50/50 with every other safe cell revealed.

    # . . . . . #    # . . #     One of A and B stands for mines, the other for safe cells.
    # A B . A B #    . A B .     Only the cells marked # touch unequal counts of the two. If
    # . . . . . #    . B A .     none of those is safe, A and B could swap and no clue would
                     # . . #     change. A chain has one pair or more, in a row or a column.
    """
    stride = grid.stride
    safe_mask = grid.full_mask ^ mine_mask
    for along, across in (1, stride), (stride, 1):
        mine_first_mask = mine_mask & safe_mask >> along
        safe_first_mask = safe_mask & mine_mask >> along
        safe_line_mask = safe_mask | safe_mask << across | safe_mask >> across
        # The pairs that can start a chain, and those that can end one.
        start_mask = ~(safe_line_mask << along)
        end_mask = ~(safe_line_mask >> 2 * along)
        for pair_mask in mine_first_mask, safe_first_mask:
            chain_mask = pair_mask & start_mask
            while chain_mask:
                if chain_mask & end_mask:
                    return True
                chain_mask = chain_mask << 3 * along & pair_mask
    # The loop ended with the vertical pairs. A square is two opposite ones side by side.
    square_mask = mine_first_mask & safe_first_mask >> 1 | safe_first_mask & mine_first_mask >> 1
    corner_mask = safe_mask << 1 | safe_mask >> 2
    return bool(square_mask & ~(corner_mask << stride | corner_mask >> 2 * stride))
