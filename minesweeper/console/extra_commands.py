"""The console's rarer commands, which load on demand. Each raises ValueError to refuse a line."""

from ..game.options import AUTOPILOT, LOGIC, LOGIC_CLASSES, PUNISH
from ..game.session import Session
from .arguments import parse_number

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..jobs import Job

_HELP = """<x> <y> R      reveal the cell in column x, row y, counting from 1: 5 2 R
<x> <y> F      flag it, or take its flag off
chord <x> <y>  reveal or flag what that number decides
hint           name a safe cell, and the numbers that prove it
board          print the board again
new [level]    start a new game: new hard, or new 9 9 10 for 9x9 with 10 mines
logic [class]  show or set the class of new boards: any, simple or advanced
retry          play this board again
puzzle <n>     play puzzle n of this level, from 0 to 9999
id             print this board's game ID
load <id>      play the board of a game ID
stats          print the statistics and best times
replay [n]     list the last game's moves, or print its board after move n
quit           leave
After a loss, why <x> <y> explains a cell, and back takes the move back.
- is hidden, a space is zero, F is a flag and X is a mine.
No board needs a guess, but that is not evidence about any cell."""


class ExtraCommands:
    def __init__(self, session: Session, write_line: "Callable[[str], None]") -> None:
        self._session = session
        self._write_line = write_line

    def run_command_job(self, name: str, arguments: list[str]) -> "Job[None]":
        if name == "load" or (name == "id" and arguments):
            # The line was split at the ID's commas.
            yield from self._load_game_id_job(",".join(arguments))
        elif name in ("help", "?"):
            self._write_line(_HELP)
            if self._session.get_option(PUNISH):
                self._write_line("Guesses are punished: a cell that could be a mine is one.")
        elif name == "puzzle":
            self._start_puzzle(arguments)
        elif name == "logic":
            self._set_logic(arguments)
        elif arguments:
            raise ValueError(f"the command {name} takes no argument")
        elif not self._session.game.board.revealed_mask:
            raise ValueError("there is no board until the first reveal")
        elif name == "id":
            self._print_game_id()
        else:
            from ..game.known_boards import retry_game

            retry_game(self._session)

    def _print_game_id(self) -> None:
        from ..game.known_boards import find_first_cell
        from ..game_id import format_game_id

        game = self._session.game
        self._session.mark_layout_seen()
        self._write_line(format_game_id(game.board, find_first_cell(game)))
        if game.is_in_progress:
            self._write_line("The ID shows the mines, so this game sets no best time.")

    def _load_game_id_job(self, text: str) -> "Job[None]":
        from ..game.known_boards import read_game_id_job, start_known_board

        board, first_cell = yield from read_game_id_job(text)
        start_known_board(self._session, board, first_cell)

    def _start_puzzle(self, arguments: list[str]) -> None:
        from ..game.known_boards import MAX_PUZZLE_NUMBER, start_puzzle

        start_puzzle(
            self._session, parse_number("the puzzle's number", arguments, MAX_PUZZLE_NUMBER)
        )

    def _set_logic(self, arguments: list[str]) -> None:
        session = self._session
        if arguments:
            if " ".join(arguments) not in LOGIC_CLASSES:
                raise ValueError("the logic class must be any, simple or advanced")
            session.set_option(LOGIC, LOGIC_CLASSES.index(arguments[0]))
        note = ", because of the autopilot" if session.get_option(AUTOPILOT) else ""
        self._write_line(f"The class of new boards is {session.logic}{note}.")
