"""A brute-force oracle for positions, which shares nothing with the solver.

A position is a list of rows as `board_from_rows` takes them, and a cell is (row, col).
"""


def find_cells(rows, symbols):
    return {
        (row, col)
        for row, line in enumerate(rows)
        for col, symbol in enumerate(line)
        if symbol in symbols
    }


def find_mines(rows):
    return find_cells(rows, "*F")


def find_hidden_cells(rows):
    return find_cells(rows, "*F.f")


def get_neighbors(rows, cell):
    return {
        (row, col)
        for row in range(max(cell[0] - 1, 0), min(cell[0] + 2, len(rows)))
        for col in range(max(cell[1] - 1, 0), min(cell[1] + 2, len(rows[0])))
    } - {cell}


def count_adjacent_mines(rows, cell):
    return sum(rows[row][col] in "*F" for row, col in get_neighbors(rows, cell))


def mark_cells(rows, cells, symbol):
    return [
        "".join(symbol if (row, col) in cells else old for col, old in enumerate(line))
        for row, line in enumerate(rows)
    ]


def reveal_cells(rows, starts):
    """Return the position after `starts` are revealed. Mines and flags stay as they are."""
    hidden_safe_cells = find_cells(rows, ".")
    reached = set(starts) & hidden_safe_cells
    stack = list(reached)
    while stack:
        cell = stack.pop()
        if not count_adjacent_mines(rows, cell):
            new_cells = get_neighbors(rows, cell) & hidden_safe_cells - reached
            reached |= new_cells
            stack += new_cells
    return mark_cells(rows, reached, "o")


class BruteForceOracle:
    """Enumerates the mine placements beside `numbers` (all the revealed cells, unless given)."""

    def __init__(self, rows, numbers=None):
        self.total = len(find_mines(rows))
        unknown = find_hidden_cells(rows)
        numbers = find_cells(rows, "o") if numbers is None else numbers
        clues = [
            (get_neighbors(rows, cell) & unknown, count_adjacent_mines(rows, cell))
            for cell in sorted(numbers)
        ]
        self.frontier = set()
        self.arrangements = [frozenset()]
        for clue_cells, mine_count in clues:
            for cell in sorted(clue_cells - self.frontier):
                self.frontier.add(cell)
                self.arrangements += [mines_placed | {cell} for mines_placed in self.arrangements]
                self._drop_contradictions(clue for clue in clues if cell in clue[0])
            assert all(
                len(mines_placed & clue_cells) == mine_count for mines_placed in self.arrangements
            )
        self.interior = unknown - self.frontier

    def _drop_contradictions(self, clues):
        for clue_cells, mine_count in clues:
            min_count = mine_count - len(clue_cells - self.frontier)
            self.arrangements = [
                mines_placed
                for mines_placed in self.arrangements
                if min_count <= len(mines_placed & clue_cells) <= mine_count
            ]

    def prove_cells(self, use_lower_bound=True, use_upper_bound=True):
        """Return the provably safe cells and the provable mines.

        The mine total is two facts: there are at least that many, and at most that many.
        """
        can_be_mine, can_be_safe = set(), set()
        for mines_placed in self.arrangements:
            interior_count = self.total - len(mines_placed)
            min_count = max(interior_count, 0) if use_lower_bound else 0
            max_count = (
                min(interior_count, len(self.interior)) if use_upper_bound else len(self.interior)
            )
            if min_count <= max_count:
                can_be_mine |= mines_placed | (self.interior if max_count else set())
                can_be_safe |= self.frontier - mines_placed
                can_be_safe |= self.interior if min_count < len(self.interior) else set()
        return can_be_safe - can_be_mine, can_be_mine - can_be_safe

    def find_safe_cells(self):
        return self.prove_cells()[0]

    def find_safe_cells_without_total(self):
        return self.prove_cells(use_lower_bound=False, use_upper_bound=False)[0]


def is_solvable(rows, first):
    """Return whether revealing only provably safe cells from `first` reveals them all."""
    safe = {first} - find_mines(rows)
    while safe:
        rows = reveal_cells(rows, safe)
        if not find_cells(rows, "."):
            return True
        safe = BruteForceOracle(rows).find_safe_cells()
    return False
