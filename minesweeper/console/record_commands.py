"""`stats` and `replay`. They load large modules, so the other rare commands are kept apart."""

from ..game.durations import format_tenths
from .arguments import parse_number
from .formatting import format_board

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..game.archive import Archive
    from ..jobs import Job


def print_records_job(
    archive: "Archive", write_line: "Callable[[str], None]", name: str, arguments: list[str]
) -> "Job[None]":
    """Raises ValueError to refuse the line."""
    if name == "replay":
        return _print_replay_job(archive, write_line, arguments)
    if arguments:
        raise ValueError(f"the command {name} takes no argument")
    return _print_statistics_job(archive, write_line)


def _print_statistics_job(archive: "Archive", write_line: "Callable[[str], None]") -> "Job[None]":
    from ..game.statistics_text import format_statistics

    for line in format_statistics(archive.read_statistics()):
        write_line(line)
        yield


def _print_replay_job(
    archive: "Archive", write_line: "Callable[[str], None]", arguments: list[str]
) -> "Job[None]":
    replay = archive.open_replay()
    if not replay:
        raise ValueError("there is no game to replay")
    indices = range(1, replay.step_count + 1)
    if arguments:
        step_index = parse_number("the move", arguments, replay.step_count)
        indices = range(step_index, step_index + 1)
    for step_index in indices:
        replay.seek_step(step_index)
        game = replay.game
        if step_index:
            time = format_tenths(game.elapsed_tenths)
            write_line(f"{step_index}. {time} {replay.action} {game.col + 1} {game.row + 1}")
        yield
    if arguments:
        for line in format_board(game.board, ((game.fatal_mask, "!"),)):
            write_line(line)
            yield
