"""Drives the text console, and reads the state of the game from its printout."""

import io
import re

import pytest

from minesweeper.game.params import PRESETS
from minesweeper_desktop.bot.reference_solver import deduce_cells
from minesweeper_desktop.terminal.stdio_console import run_console

CLASSIC, EASY, MEDIUM, HARD, _ = PRESETS
MOVE = "Move (x y R/F)? "
AGAIN = "New game or quit? "
LEVEL = "Level (classic, easy, medium, hard or evil)? "
INVITATION = "Press Enter to play Minesweeper here.\n"
SEED = 3
each_level = pytest.mark.parametrize("level", PRESETS, ids=lambda level: level.name)


def parse_boards(text):
    """Each printed board as {(row, col): symbol}, placed by the coordinates above and beside it."""
    found = []
    for ruler, rows in re.findall(r"(?m)((?:^  [ \d]+\n)+)((?:^[ \d]\d .*\n)+)", text):
        columns = {
            int(number[0]) - 1: number.end() - 1
            for line in ruler.splitlines()
            for number in re.finditer(r"\d+", line)
        }
        lines = {int(line[:2]) - 1: line for line in rows.splitlines()}
        found.append({(r, c): lines[r][index] for r in lines for c, index in columns.items()})
    return found


def find_cells(board, symbols):
    return {cell for cell, symbol in board.items() if symbol in symbols}


def parse_numbers(board):
    return {cell: int(board[cell].strip() or 0) for cell in find_cells(board, " 12345678")}


def deduce_board(board, level=CLASSIC):
    return deduce_cells(level.width, level.height, level.mine_count, parse_numbers(board))


def find_undecidable_cells(board, level=CLASSIC):
    return find_cells(board, "-").difference(*deduce_board(board, level))


def format_cell(cell):
    return f"{cell[1] + 1} {cell[0] + 1}"


def run_piped(data, level=CLASSIC, **options):
    output = io.StringIO()
    run_console([data] if isinstance(data, bytes) else data, output, level, SEED, **options)
    return output.getvalue()


def run_script(script, level=CLASSIC):
    """Run a generator that yields lines and is sent each answer. It must get to its end."""
    output = io.StringIO()
    finished = []

    def lines():
        line = next(script)
        while True:
            start = output.tell()
            yield line.encode() + b"\n"
            try:
                line = script.send(output.getvalue()[start:])
            except StopIteration:
                finished.append(True)
                return

    run_console(lines(), output, level, SEED, is_interactive=True)
    assert finished


def create_winning_script(level):
    """A script that opens only what the printout proves safe. Returns the last answer."""
    answer = yield "4 4 R"
    while answer.endswith(MOVE):
        [board] = parse_boards(answer)
        assert len(board) == level.width * level.height
        for cell in sorted(deduce_board(board, level).safe) or pytest.fail("a guess is needed"):
            if board[cell] == "-":
                answer = yield f"{format_cell(cell)} R"
                [board] = parse_boards(answer)
    assert "You won in " in answer
    assert len(find_cells(board, "F")) == level.mine_count
    return answer


def read_output(rig, duration_ms=100):
    rig.run_for(duration_ms)
    return rig.receive_bytes().decode().replace("\r\n", "\n")


def send_line(rig, line):
    rig.send_bytes(line.encode() + b"\r\n")
    answer = ""
    for _ in range(500):
        if (answer := answer + read_output(rig, 10)).endswith((MOVE, AGAIN, LEVEL)):
            return answer
    pytest.fail(f"no prompt after {answer!r}")


def open_console(rig):
    rig.run_for(1000)
    assert read_output(rig) == INVITATION
    rig.send_bytes(b"\r")
    return read_output(rig, 500)
