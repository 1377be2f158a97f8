"""Finds the fewest gestures between cells, from what the LEDs have shown."""

from collections import deque
from collections.abc import Iterator, Set
from itertools import product
from typing import NamedTuple

from minesweeper.game.params import GameParams
from minesweeper.ui.travel import resolve_push
from minesweeper.ui.viewport import scroll_axis
from minesweeper_desktop.bot.reference_solver import Cell
from minesweeper_desktop.rendering.leds import REFERENCE_PANEL, PanelModel

type Direction = tuple[int, int]

JUMP = (0, 0)
_DIRECTIONS = [direction for direction in product((0, -1, 1), (0, -1, 1)) if direction != JUMP]


class Pose(NamedTuple):
    """`origin` is the window's top left cell. `resolve_push` explains `step_direction`.

    With `is_uncertain`, an unseen move may have reset it, so a push that way is avoided.
    """

    cursor: Cell
    origin: Cell
    step_direction: Direction | None = None
    is_uncertain: bool = False


class Router:
    """For one position. `jump` is the pose to which B leads from `start`, if that is known."""

    def __init__(
        self,
        params: GameParams,
        finished: Set[Cell],
        start: Pose,
        jump: Cell | None = None,
        panel: PanelModel = REFERENCE_PANEL,
        has_diagonals: bool = True,
    ) -> None:
        self._panel = panel
        self._directions = [
            direction for direction in _DIRECTIONS if has_diagonals or 0 in direction
        ]
        self._size = params.height, params.width
        self._finished = finished
        self._start = start
        self._jump = jump
        self._searches: dict[Cell, tuple[dict[Cell, list[Direction]], Iterator[None]]] = {}

    def find_route(self, source: Cell, target: Cell) -> list[Direction]:
        """Return the gestures. A `source` other than the cursor has an estimated window."""
        if source not in self._searches:
            start = self._start
            if source != start.cursor:
                start = Pose(source, self._scroll_window(start.origin, source))
            routes: dict[Cell, list[Direction]] = {source: []}
            self._searches[source] = routes, self._search_routes(start, routes)
        routes, search = self._searches[source]
        while target not in routes:
            next(search)
        return routes[target]

    def count_gestures(self, source: Cell, target: Cell) -> int:
        return len(self.find_route(source, target))

    def apply_gesture(self, pose: Pose, direction: Direction) -> Pose:
        """A push that would wrap at the board's edge, or is uncertain, changes nothing."""
        if direction == JUMP:
            assert self._jump
            row, col = self._jump
            origin = row - (self._panel.height - 1) // 2, col - (self._panel.width - 1) // 2
            return Pose(self._jump, self._scroll_window(origin, self._jump))
        (row, col), (top, left), step_direction, is_uncertain = pose
        row_delta, col_delta = direction
        rows = range(max(top, 0), min(top + self._panel.height, self._size[0]))
        cols = range(max(left, 0), min(left + self._panel.width, self._size[1]))
        if row + row_delta not in rows or col + col_delta not in cols:
            return pose
        if is_uncertain and direction == step_direction:
            return pose

        def is_finished(row: int, col: int) -> bool | None:
            return (row, col) in self._finished if row in rows and col in cols else None

        offset, step_direction = resolve_push(is_finished, row, col, direction, step_direction)
        cursor = row + offset[0], col + offset[1]
        return Pose(cursor, self._scroll_window((top, left), cursor), step_direction)

    def _scroll_window(self, origin: Cell, cursor: Cell) -> Cell:
        return (
            scroll_axis(origin[0], cursor[0], self._size[0], self._panel.height),
            scroll_axis(origin[1], cursor[1], self._size[1], self._panel.width),
        )

    def _search_routes(self, start: Pose, routes: dict[Cell, list[Direction]]) -> Iterator[None]:
        """Breadth first. Poses that differ only in their window count as one."""
        queue: deque[tuple[Pose, list[Direction]]] = deque([(start, [])])
        visited = {(start.cursor, start.step_direction)}
        while queue:
            pose, route = queue.popleft()
            can_jump = self._jump and pose == self._start
            for direction in [*self._directions, JUMP] if can_jump else self._directions:
                next_pose = self.apply_gesture(pose, direction)
                if (next_pose.cursor, next_pose.step_direction) not in visited:
                    visited.add((next_pose.cursor, next_pose.step_direction))
                    routes.setdefault(next_pose.cursor, [*route, direction])
                    queue.append((next_pose, [*route, direction]))
            yield
