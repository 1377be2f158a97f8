"""Connects the text console to standard input and output."""

import os
import random
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, TextIO

from minesweeper.console.interpreter import Console
from minesweeper.console.line_reader import LineReader
from minesweeper.game.params import GameParams
from minesweeper.game.prefetcher import BoardPrefetcher
from minesweeper.storage.store import Store
from minesweeper_desktop.virtual.flash import BLANK

if TYPE_CHECKING:
    from minesweeper.storage.log_format import Flash

_STDIN = 0
_CHUNK_BYTES = 4096


def run_on_stdio(params: GameParams | None, seed: int | None, flash: Flash | None) -> None:
    chunks = iter(lambda: os.read(_STDIN, _CHUNK_BYTES), b"")
    run_console(chunks, sys.stdout, params, seed, flash=flash, is_interactive=os.isatty(_STDIN))


def run_console(
    chunks: Iterable[bytes],
    output: TextIO,
    params: GameParams | None = None,
    seed: int | None = None,
    *,
    flash: Flash | None = None,
    is_interactive: bool = False,
    get_seconds: Callable[[], float] = time.monotonic,
) -> None:
    """Play until `quit`, Ctrl-C or the end of `chunks`. An unfinished game in `flash` resumes."""
    # Statistics and replays are read from the log, so there is always one.
    store = Store(flash or bytearray(BLANK))
    session = store.open_session(BoardPrefetcher(random.Random(), seed))
    console = Console(session, store, output.write, params, is_interactive=is_interactive)
    transcript = LineReader()

    def finish_command() -> None:
        while console.is_busy:
            session.run_job_step()
            console.run_job_step()
        output.flush()

    try:
        board = session.game.board
        is_unfinished = board.flag_mask | board.revealed_mask and not session.game.is_won
        console.print_greeting(start_game=not is_unfinished)
        finish_command()
        last_ms = round(get_seconds() * 1000)
        for chunk in _append_final_newline(chunks):
            now_ms = round(get_seconds() * 1000)
            session.advance_clock(now_ms - last_ms)
            last_ms = now_ms
            for byte in chunk:
                if not is_interactive:
                    output.write(_format_piped_line(transcript, byte))
                console.feed_byte(byte)
                if console.is_busy:
                    finish_command()
                if console.is_closed:
                    return
    except KeyboardInterrupt:
        pass
    print(file=output, flush=True)


def _append_final_newline(chunks: Iterable[bytes]) -> Iterator[bytes]:
    chunk = b"\n"
    for chunk in chunks:
        yield chunk
    if not chunk.endswith((b"\n", b"\r")):
        yield b"\n"


def _format_piped_line(reader: LineReader, byte: int) -> str:
    """Nothing echoes a pipe, so each line that will be answered is printed after its prompt."""
    try:
        line = reader.feed_byte(byte) or ""
    except ValueError:
        return "\n"
    return " ".join(line.split()) + "\n" if line.strip(" ,") else ""
