"""Restores a session from flash, and appends each of its changes to the log."""

from ..game import events
from ..game.session import Session
from .event_encoder import EventEncoder, encode_result
from .log_format import CALIBRATION_RECORD, HEADER, SECTOR_SIZE, STATISTICS_RECORD, encode_record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from ..game.session import BoardSource
    from ..game.statistics import LevelStatistics
    from .log_format import Flash
    from .playback import Playback


# Space for 64 moves, which are saved there while an erase has to wait.
_RESERVED_BYTES = 256
# What a game is expected to need, so that the log is compacted at its start and not during it.
_BYTES_PER_FOUR_CELLS = 13
# On a port that erases at every write, only these events are written at once.
_CHECKPOINT_EVENTS = (
    events.WON,
    events.LOST,
    events.OPTION_CHANGED,
    events.HIDDEN_OPTION_CHANGED,
    events.RECORDS_RESET,
    events.CLOCK_SUSPENDED,
)
_READ_BLOCK_SIZE = 256

# Allocated at start-up, because a fragmented heap may have no free block of this size.
_sector_buffer = bytearray(SECTOR_SIZE)


class Store:
    """With `flash` None, the game runs without saving.

    `can_erase(is_urgent)` says whether an erase may start now. It is urgent when the log is full.
    `erases_on_write` is for ports where every write wears the flash. With `defers_compaction`, a
    new game's compaction waits for `compact_if_due`, which is called when more heap is free.
    """

    def __init__(
        self,
        flash: "Flash | None",
        can_erase: "Callable[[bool], bool]" = lambda is_urgent: True,
        erases_on_write: bool = False,
        defers_compaction: bool = False,
    ) -> None:
        self._flash = flash if flash is not None and len(flash) >= SECTOR_SIZE else None
        self._can_erase = can_erase
        self._erases_on_write = erases_on_write
        self._defers_compaction = defers_compaction
        self._deferred_reserve = 0
        self._pending_data = b""
        # Results and calibration, kept apart because a snapshot cannot replace them.
        self._pending_entries = b""
        # What the last compaction dropped, until the next game has a move to replay.
        self._previous_game: Sequence[bytearray] = ()
        self.log_size = 0
        self.notice = ""

    def open_session(self, board_source: "BoardSource", include_game: bool = True) -> Session:
        """Return the saved session. Its first listeners are `records` and this store."""
        from .loader import load_state

        state = load_state(self._read_sector(), include_game)
        self.records = state.records
        self.log_size = state.log_size
        self._has_header = state.has_header
        self._is_foreign = state.is_foreign
        self._needs_full_state = not state.is_complete
        self._encoder = EventEncoder(state.game)
        if state.later_version:
            self._flash = None
            self.notice = "Not saving: the save is from a newer version"
        self.is_first_run = bool(self._flash) and (state.is_foreign or not state.log_size)
        session = Session(state.game, state.option_values, board_source)
        session.add_listener(self.records.handle_event)
        session.add_listener(self.handle_event)
        return session

    def handle_event(self, session: Session, event: int) -> None:
        if not self._flash or event == events.MOVE_REJECTED:
            return
        if event == events.RECORDS_RESET:
            self._pending_entries += encode_record(STATISTICS_RECORD, b"")
        elif self.records.result is not None:
            self._pending_entries += encode_result(session.game, self.records.result)
        if event == events.GAME_ABANDONED:
            return
        if session.game.board.revealed_mask:
            self._previous_game = ()
        reserved_size = _RESERVED_BYTES
        if event == events.GAME_STARTED:
            self._encoder = EventEncoder(session.game)
            params = session.game.params
            reserved_size += params.width * params.height * _BYTES_PER_FOUR_CELLS // 4
            if self._defers_compaction:
                self._deferred_reserve, reserved_size = reserved_size, 0
        self._pending_data += self._encoder.encode_event(session, self.records, event)
        if not self._erases_on_write or event in _CHECKPOINT_EVENTS:
            # With no press, the player may be switching off, which rules out a risky erase.
            is_manual = not (
                session.is_autopilot_running
                or event in (events.CLOCK_SUSPENDED, events.HIDDEN_OPTION_CHANGED)
            )
            self._write_pending_data(session, self._flash, reserved_size, is_manual)
        elif len(self._pending_data) > SECTOR_SIZE // 2:
            self._pending_data = b""
            self._needs_full_state = True

    def compact_if_due(self, session: Session) -> bool:
        """Return whether the log was rewritten."""
        reserved_size, self._deferred_reserve = self._deferred_reserve, 0
        log_size = self.log_size
        if self._flash and log_size + reserved_size > SECTOR_SIZE and not self._erases_on_write:
            self._write_pending_data(session, self._flash, reserved_size, False)
        return self.log_size != log_size

    def save_calibration(self, session: Session, text: str) -> bool:
        """Save the self-test's results along with the options, and return whether that worked."""
        self._pending_entries += encode_record(CALIBRATION_RECORD, text.encode())
        if self._flash:
            event = events.OPTION_CHANGED
            self._pending_data += self._encoder.encode_event(session, self.records, event)
            self._write_pending_data(session, self._flash, _RESERVED_BYTES, True)
        return bool(self._flash) and not self._pending_entries

    def read_statistics(self) -> "list[LevelStatistics]":
        """They stay in flash between uses, where they cost no heap."""
        from ..game.statistics import list_levels
        from .result_log import load_statistics

        levels = load_statistics(self._read_sector(), self.log_size, self._pending_entries)
        return list_levels(levels, self.records.best_times)

    def open_replay(self) -> "Playback | None":
        """Return the latest game that has a reveal, if the log holds one."""
        from .playback import open_playback

        return open_playback(self._read_sector, self._previous_game)

    def _read_sector(self) -> bytearray:
        """Return the shared buffer, filled from the flash, or no bytes if there is none."""
        if not self._flash:
            return bytearray()
        for start in range(0, SECTOR_SIZE, _READ_BLOCK_SIZE):
            end = start + _READ_BLOCK_SIZE
            _sector_buffer[start:end] = self._flash[start:end]
        return _sector_buffer

    def _write_pending_data(
        self, session: Session, flash: "Flash", reserved_size: int, is_manual: bool
    ) -> None:
        data, self._pending_data = self._pending_data, b""
        if self._needs_full_state:
            from .compaction import encode_full_state

            data = encode_full_state(session, self.records)
            self._encoder = EventEncoder(session.game)
        # A result follows its move, so that no power cut makes it count twice.
        data += self._pending_entries
        # It stays set if the data cannot be written, since later changes would then have no base.
        self._needs_full_state = True
        header = b"" if self._has_header else HEADER
        free_size = SECTOR_SIZE - self.log_size - len(header) - len(data)
        if free_size < reserved_size and (
            self._is_foreign or self._can_erase(free_size < 0 and is_manual)
        ):
            from .compaction import compact_log, copy_last_game

            sector = self._read_sector()
            if not (session.game.board.revealed_mask or self._previous_game):
                self._previous_game = copy_last_game(sector, self.log_size)
            self.log_size = compact_log(sector, session, self.records, data, self.log_size)
            # One assignment, so that Ctrl-C cannot come between the erase and the data.
            flash[0:SECTOR_SIZE] = sector
            header = data = b""
            free_size = 0
        if free_size < 0:
            return
        # The header is a write of its own, because it ends any log of format 1 before it.
        for part in filter(None, (header, data)):
            flash[self.log_size : self.log_size + len(part)] = part
            self.log_size += len(part)
        self._pending_entries = b""
        self._has_header = True
        self._needs_full_state = self._is_foreign = False
