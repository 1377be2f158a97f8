"""Changes a save before the virtual handheld starts on it."""

from random import Random

from minesweeper.game.prefetcher import BoardPrefetcher
from minesweeper.game.session import Session
from minesweeper.storage.store import Store
from minesweeper_desktop.rigs.nvm_file import NvmFile


def open_save(flash: NvmFile | bytearray, keeps_records: bool = True) -> Session:
    """Return the saved session. Each change to it is written to `flash`."""
    store = Store(flash)
    session = store.open_session(BoardPrefetcher(Random()))
    store.records.is_enabled = keeps_records
    return session
