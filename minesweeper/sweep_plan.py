"""The order of a sweep's steps, and the field of the state that each open clue occupies.

It works on bit indices, since each operation on a mask allocates.
"""

from .grid import Grid

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


class SweepStep:
    """Assigns the remaining cells of the clue whose field is at `field_shift`.

    A state first gains `opened_counts`, and then loses the *delta* of an assignment: the count of
    mines that it places beside each clue. A field that goes negative borrows, which sets one of
    `top_bits`. So does a field with more mines than cells to come, once `headroom_counts` is added.
    """

    def __init__(self) -> None:
        self.opened_counts = self.headroom_counts = self.top_bits = 0
        # `max_count` is the most that the clue's field holds.
        self.field_shift = self.max_count = 0
        self.true_delta = self.true_count = 0
        # For each cell: its bit index, and the change that flipping it makes to a delta.
        self.cell_indices: list[int] = []
        self.flip_deltas: list[int] = []

    def list_assignments(self, forced_mask: int) -> "Iterator[tuple[int, int, int]]":
        """Yield (flips, delta, mine_count), the true layout first. Cell n is bit n of `flips`.

        If `forced_mask` is a cell of this step, each of them flips it.
        """
        deltas = [self.true_delta]
        counts = [self.true_count]
        forced_flips = 0
        for cell_index, flip_delta in zip(self.cell_indices, self.flip_deltas):
            if forced_mask >> cell_index & 1:
                forced_flips = len(deltas)
            deltas += [delta + flip_delta for delta in deltas]
            counts += [count + (1 if flip_delta > 0 else -1) for count in counts]
        for flips in range(len(deltas)):
            if counts[flips] <= self.max_count and flips & forced_flips == forced_flips:
                yield flips, deltas[flips], counts[flips]

    def group_deltas(self, forced_mask: int) -> list[list[int]]:
        """Return the distinct deltas of `list_assignments`, indexed by their count of mines."""
        groups: list[list[int]] = [[] for _ in range(len(self.cell_indices) + 1)]
        for _, delta, mine_count in self.list_assignments(forced_mask):
            if delta not in groups[mine_count]:
                groups[mine_count].append(delta)
        return groups

    def get_flip_mask(self, flips: int) -> int:
        return sum([(flips >> bit & 1) << index for bit, index in enumerate(self.cell_indices)])


def plan_sweep_steps(
    grid: Grid, clue_mask: int, mine_mask: int, safe_mask: int
) -> "Iterator[SweepStep]":
    """Yield steps that assign each cell of `mine_mask` and `safe_mask` that touches a clue.

    No clue may touch eight cells of `mine_mask`. Propagation decides those.
    """
    stride = grid.stride
    offsets = (-stride - 1, -stride, 1 - stride, -1, 1, stride - 1, stride, stride + 1)
    cell_mask = mine_mask | safe_mask
    clue_mask &= grid.dilate_mask(cell_mask)
    is_clue = _unpack_flags(grid, clue_mask)
    is_mine = _unpack_flags(grid, mine_mask)
    is_unassigned = _unpack_flags(grid, cell_mask)
    open_clues: dict[int, _OpenClue] = {}

    def list_neighbors(index: int, is_selected: bytearray) -> list[int]:
        return [index + offset for offset in offsets if is_selected[index + offset]]

    for clue_index in _order_clues(grid, clue_mask, cell_mask):
        step = SweepStep()
        step.cell_indices = list_neighbors(clue_index, is_unassigned)
        if not step.cell_indices:
            continue
        for cell_index in step.cell_indices:
            cell_delta = 0
            for index in list_neighbors(cell_index, is_clue):
                if index not in open_clues:
                    mine_count = len(list_neighbors(index, is_mine))
                    cell_count = len(list_neighbors(index, is_unassigned))
                    open_clues[index] = _OpenClue(mine_count, cell_count, open_clues)
                    step.opened_counts += mine_count << open_clues[index].field_shift
                open_clues[index].cell_count -= 1
                cell_delta |= 1 << open_clues[index].field_shift
            is_unassigned[cell_index] = 0
            step.true_count += is_mine[cell_index]
            step.true_delta += is_mine[cell_index] * cell_delta
            step.flip_deltas.append(-cell_delta if is_mine[cell_index] else cell_delta)
        step.field_shift = open_clues[clue_index].field_shift
        step.max_count = open_clues[clue_index].max_count
        for index, clue in list(open_clues.items()):
            step.top_bits |= clue.max_count + 1 << clue.field_shift
            step.headroom_counts |= max(clue.max_count - clue.cell_count, 0) << clue.field_shift
            if not clue.cell_count:
                del open_clues[index]
        yield step


class _OpenClue:
    """Takes the lowest free field. `cell_count` is its unassigned cells.

    Fields are narrow so that a state is usually a small int, which a board does not allocate. A
    step takes at most 4 from another clue's field, so 2 bits and a top bit serve counts up to 3.
    """

    def __init__(self, mine_count: int, cell_count: int, others: "dict[int, _OpenClue]") -> None:
        self.cell_count = cell_count
        self.max_count = 3 if mine_count <= 3 else 7
        used_bits = sum([2 * other.max_count + 1 << other.field_shift for other in others.values()])
        self.field_shift: int = 0
        while used_bits >> self.field_shift & 2 * self.max_count + 1:
            self.field_shift += 1


def _order_clues(grid: Grid, clue_mask: int, cell_mask: int) -> "Iterator[int]":
    """Yield bit indices: one connected component at a time, by rows or by columns."""
    stride = grid.stride
    while clue_mask:
        component_mask = 0
        added_mask = clue_mask & -clue_mask
        while added_mask:
            component_mask |= added_mask
            clue_mask ^= added_mask
            added_mask = grid.dilate_mask(grid.dilate_mask(added_mask) & cell_mask) & clue_mask
        bits = grid.unpack_bits(component_mask)
        indices = []
        position = bits.find(b"\1")
        while position >= 0:
            indices.append(len(bits) - 1 - position)
            position = bits.find(b"\1", position + 1)
        col_cost = _estimate_cost([index % stride for index in indices], stride)
        if col_cost < _estimate_cost([index // stride for index in indices], grid.height):
            indices.sort(key=lambda index: index % stride * len(bits) + index)
        yield from indices


def _estimate_cost(lines: list[int], line_count: int) -> int:
    """`lines` has each clue's row or column. About two lines of clues are open at once."""
    counts = bytearray(line_count + 1)
    for line in lines:
        counts[line] += 1
        counts[line + 1] += 1
    return sum([1 << count for count in counts if count])


def _unpack_flags(grid: Grid, mask: int) -> bytearray:
    """Return a byte for each bit index. The padding serves the indices beyond either end."""
    flags = bytearray(reversed(grid.unpack_bits(mask)))
    flags.extend(bytes(grid.stride + 1))
    return flags
