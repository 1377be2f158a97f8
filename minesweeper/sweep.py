"""Dynamic programming over the frontier: which cells differ in some consistent layout?

Each step of the sweep assigns the remaining cells of one clue. A clue is *open* while only some of
its cells are assigned. A *state* holds the count of mines that each open clue still needs, in a
bit field of one int. Assignments with equal states merge, so the cost is exponential only in the
count of clues that are open at once. A *layer* maps each state between two steps to its `totals`,
in which bit n is set if an assignment of n mines leads to it.
"""

from array import array

from .grid import Grid
from .search import ComplexityError, balance_mine_total
from .sweep_plan import SweepStep, plan_sweep_steps

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import MutableSequence

    from .jobs import Job

_STATES_PER_YIELD = 8
# Planning a step takes about as long as this many states.
_WORK_PER_STEP = 16
# Estimates for a 32-bit board, on which an int above `_MAX_SMALL_INT` is an object of its own.
_MAX_SMALL_INT = (1 << 30) - 1
_LONG_INT_BYTES = 32
_DICT_ENTRY_BYTES = 10
_STEP_BYTES = 300
# A layer is split among several dicts, since a board's fragmented heap may lack a 2 KB block.
_BUCKET_COUNT = 5


class FrontierSweep:
    """Only the cells of `mine_mask` and `safe_mask` may flip. `work_count` is in states."""

    def __init__(
        self, grid: Grid, clue_mask: int, mine_mask: int, safe_mask: int, keep_total: bool
    ) -> None:
        self._grid = grid
        self._clue_mask = clue_mask
        self._mine_mask = mine_mask
        self._safe_mask = safe_mask
        self._interior_mask = (mine_mask | safe_mask) & ~grid.dilate_mask(clue_mask)
        # A factor of every shift of `totals`, which stays 1 if the mine total is ignored.
        self._keep_total = int(keep_total)
        self._steps: list[SweepStep] = []
        self._layers = [_Layer([{0: 1}])]
        self.work_count = 0

    def find_flippable_cells_job(self, max_bytes: int, max_work: int) -> "Job[int]":
        """Return the cells that can flip. Raises ComplexityError if that exceeds either limit."""
        for step in plan_sweep_steps(self._grid, self._clue_mask, self._mine_mask, self._safe_mask):
            self.work_count += _WORK_PER_STEP + len(self._layers[-1].state_array)
            if self.work_count > max_work:
                raise ComplexityError
            yield
            yield from self._add_layer_job(step, max_bytes)
            max_bytes -= _STEP_BYTES + self._layers[-1].byte_count
        yield
        flippable_mask = self._apply_mine_total()
        for index in range(len(self._steps) - 1, -1, -1):
            flippable_mask |= yield from self._prune_layer_job(index, 0)
        return flippable_mask

    def trace_counterexample_job(self, cell_mask: int) -> "Job[int]":
        """Return the cells where a layout that flips `cell_mask` differs. It must be flippable."""
        layers = self._layers
        is_forced = bool(cell_mask & self._interior_mask)
        if is_forced:
            layers[-1].totals_array[0] &= ~self._get_uniform_total(
                bool(cell_mask & self._mine_mask)
            )
        # Prune again, from the cell's step back, to the paths that flip it.
        for index in range(len(self._steps) - 1, -1, -1):
            is_forced = is_forced or bool(self._steps[index].get_flip_mask(-1) & cell_mask)
            if is_forced:
                yield from self._prune_layer_job(index, cell_mask)
        flip_mask = cell_mask
        state, total = 0, 1
        for index, step in enumerate(self._steps):
            buckets = layers[index + 1].unpack_states()
            state += step.opened_counts
            for flips, delta, mine_count in step.list_assignments(cell_mask):
                next_totals = buckets[(state - delta) % _BUCKET_COUNT].get(state - delta, 0)
                if next_totals >> mine_count * self._keep_total & total:
                    state -= delta
                    total <<= mine_count * self._keep_total
                    flip_mask |= step.get_flip_mask(flips)
                    break
            del buckets
            yield
        if not self._keep_total:
            return flip_mask
        return restore_mine_total(self._grid, flip_mask, self._mine_mask, self._interior_mask)

    def _add_layer_job(self, step: SweepStep, max_bytes: int) -> "Job[None]":
        states, layer_totals = self._layers[-1].state_array, self._layers[-1].totals_array
        buckets = _create_buckets()
        deltas_by_count = step.group_deltas(0)
        opened_counts, field_shift, max_count = step.opened_counts, step.field_shift, step.max_count
        headroom_counts, top_bits = step.headroom_counts, step.top_bits
        keep_total = self._keep_total
        entry_bytes = _DICT_ENTRY_BYTES + _LONG_INT_BYTES * (
            (top_bits > _MAX_SMALL_INT) + (max(layer_totals) > _MAX_SMALL_INT)
        )
        for start in range(0, len(states), _STATES_PER_YIELD):
            for index in range(start, min(start + _STATES_PER_YIELD, len(states))):
                state = states[index] + opened_counts
                mine_count = state >> field_shift & max_count
                totals = layer_totals[index] << mine_count * keep_total
                for delta in deltas_by_count[mine_count]:
                    next_state = state - delta
                    if not (next_state | next_state + headroom_counts) & top_bits:
                        bucket = buckets[next_state % _BUCKET_COUNT]
                        bucket[next_state] = bucket.get(next_state, 0) | totals
            if sum(map(len, buckets)) * entry_bytes > max_bytes:
                raise ComplexityError
            yield
        self._steps.append(step)
        self._layers.append(_Layer(buckets))

    def _apply_mine_total(self) -> int:
        """Keep the final totals that the interior can complete. Returns its flippable cells."""
        if not self._keep_total:
            return self._interior_mask
        max_total = self._get_uniform_total(False)
        min_total = self._get_uniform_total(True)
        # Every clue is closed, so there is one state.
        totals = self._layers[-1].totals_array[0] & 2 * max_total - (min_total or 1)
        self._layers[-1].totals_array[0] = totals
        return self._interior_mask & (
            (self._safe_mask if totals & ~max_total else 0)
            | (self._mine_mask if totals & ~min_total else 0)
        )

    def _get_uniform_total(self, is_mine: bool) -> int:
        """Return the bit of `totals` with which the interior is all mines, or all safe, or 0."""
        count_cells = self._grid.count_cells
        interior_count = count_cells(self._interior_mask) if is_mine else 0
        return self._keep_total << count_cells(self._mine_mask) >> interior_count

    def _prune_layer_job(self, step_index: int, forced_mask: int) -> "Job[int]":
        """Keep the totals that lead to the next layer, and flip `forced_mask` if the step has it.

        Returns the step's cells that can flip.
        """
        step = self._steps[step_index]
        states, layer_totals = (
            self._layers[step_index].state_array,
            self._layers[step_index].totals_array,
        )
        buckets = self._layers[step_index + 1].unpack_states()
        deltas_by_count = step.group_deltas(forced_mask)
        opened_counts, field_shift, max_count = step.opened_counts, step.field_shift, step.max_count
        keep_total = self._keep_total
        used_deltas = set()
        for start in range(0, len(states), _STATES_PER_YIELD):
            for index in range(start, min(start + _STATES_PER_YIELD, len(states))):
                if not layer_totals[index]:
                    continue
                state = states[index] + opened_counts
                mine_count = state >> field_shift & max_count
                totals = layer_totals[index] << mine_count * keep_total
                viable_totals = 0
                for delta in deltas_by_count[mine_count]:
                    next_state = state - delta
                    next_totals = buckets[next_state % _BUCKET_COUNT].get(next_state, 0) & totals
                    if next_totals:
                        viable_totals |= next_totals
                        used_deltas.add(delta)
                layer_totals[index] = viable_totals >> mine_count * keep_total
            yield
        all_flips = 0
        for flips, delta, _ in step.list_assignments(0):
            if delta in used_deltas:
                all_flips |= flips
        return step.get_flip_mask(all_flips)


class _Layer:
    """A finished layer, as parallel arrays, which take a fraction of a dict's memory."""

    def __init__(self, buckets: list[dict[int, int]]) -> None:
        self.byte_count = 0
        self.state_array = self._pack_values([list(bucket) for bucket in buckets])
        self.totals_array = self._pack_values([list(bucket.values()) for bucket in buckets])

    def unpack_states(self) -> list[dict[int, int]]:
        """Return buckets with the `totals` of each state that has not been pruned."""
        buckets = _create_buckets()
        for state, totals in zip(self.state_array, self.totals_array):
            if totals:
                buckets[state % _BUCKET_COUNT][state] = totals
        return buckets

    def _pack_values(self, parts: list[list[int]]) -> "MutableSequence[int]":
        value_count = sum(map(len, parts))
        max_value = max([max(part) for part in parts if part])
        values = (value for part in parts for value in part)
        for typecode, size in (("H", 2), ("I", 4), ("Q", 8)):
            if not max_value >> 8 * size:
                self.byte_count += size * value_count
                return array(typecode, values)
        self.byte_count += (4 + _LONG_INT_BYTES) * value_count
        return list(values)


def _create_buckets() -> list[dict[int, int]]:
    return [{} for _ in range(_BUCKET_COUNT)]


def restore_mine_total(grid: Grid, flip_mask: int, mine_mask: int, interior_mask: int) -> int:
    """Return `flip_mask` plus interior flips that keep the mine total, or 0 if too few."""
    mine_delta = grid.count_cells(flip_mask) - 2 * grid.count_cells(flip_mask & mine_mask)
    return balance_mine_total(flip_mask, mine_delta, mine_mask, interior_mask)
