"""What the interfaces may use of the save. Only type checkers import this."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Protocol

    from .records import Records
    from .session import Session
    from .state import GameState
    from .statistics import LevelStatistics

    class Replay(Protocol):
        """Implemented by `storage.playback.Playback`."""

        game: GameState
        step_count: int
        step_index: int
        action: str

        def seek_step(self, step_index: int) -> None: ...

    class Archive(Protocol):
        """Implemented by `storage.store.Store`."""

        records: Records

        def save_calibration(self, session: Session, text: str) -> bool: ...
        def compact_if_due(self, session: Session) -> bool: ...
        def read_statistics(self) -> list[LevelStatistics]: ...
        def open_replay(self) -> Replay | None: ...
