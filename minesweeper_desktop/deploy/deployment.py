"""Runs a deployment from start to finish, and reports it."""

import errno
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from minesweeper_desktop.deploy.drive import (
    TARGET_MAJOR_VERSION,
    find_drive,
    read_version,
)
from minesweeper_desktop.deploy.errors import DeployError
from minesweeper_desktop.deploy.firmware import collect_program_files
from minesweeper_desktop.deploy.owner_settings import (
    UNSAFE_HEAP_SETTING,
    add_missing_keys,
    disable_generated_lines,
    remove_unsafe_heap_size,
)
from minesweeper_desktop.deploy.plan import MANIFEST_PATH, SETTINGS_PATH, create_plan
from minesweeper_desktop.deploy.space import check_free_space
from minesweeper_desktop.deploy.writer import (
    apply_plan,
    clear_pending_moves,
    read_owner_settings,
    read_pending_moves,
)
from minesweeper_desktop.settings_check import (
    SettingsCheckError,
    check_settings,
    describe_unset_pins,
    read_board_id,
)
from minesweeper_desktop.settings_text import get_default_settings

_READ_ONLY_FIX = (
    "Plug the board in again. If its boot.py calls storage.remount(), start in safe mode, which "
    "skips boot.py: plug the board in, and only then press BOOTSEL, within one second."
)
_NEXT_STEP = (
    "Next: eject the drive, unplug the board and plug it in again. The panel stays dark for one "
    "or two seconds, shows a blue mine, and then the tutorial or your game. "
    "If the picture is scrambled, hold A while you plug in: that starts the self-test."
)
_MAX_LISTED_REMOVALS = 5


@dataclass(frozen=True)
class Report:
    """The result of a deployment, by drive paths. `str()` formats it for the user."""

    drive: Path
    version: str
    written_paths: list[str]
    unchanged_paths: list[str]
    removed_paths: list[str]
    moves: dict[str, str]
    """Each original path by its backup path, including those of interrupted runs."""
    notices: list[str]

    def __str__(self) -> str:
        lines = [f"Moved your {path} to {backup}" for backup, path in self.moves.items()]
        if len(self.removed_paths) > _MAX_LISTED_REMOVALS:
            lines.append(f"Removed {len(self.removed_paths)} files of an earlier deployment")
        else:
            lines += [f"Removed {path}, which is no longer used" for path in self.removed_paths]
        summary = (
            f"Minesweeper is on {self.drive} (CircuitPython {self.version}). Files written: "
            f"{len(self.written_paths)}. Already up to date: {len(self.unchanged_paths)}."
        )
        return "\n".join([*lines, *self.notices, summary, _NEXT_STEP])


def deploy_firmware(
    drive: Path | None = None,
    *,
    as_source: bool = False,
    show_report: Callable[[Report], object] = lambda _: None,
) -> Report:
    """Install or update the firmware on `drive`, or on the only board that is plugged in.

    Moves of the owner's files count as reported once `show_report` has returned.
    """
    drive = drive or find_drive()
    try:
        report = _deploy_to_drive(drive, as_source)
        show_report(report)
        clear_pending_moves(drive)
        return report
    except OSError as error:
        # Windows reports write protection only when a write is attempted.
        if error.errno in (errno.EROFS, errno.EACCES):
            raise DeployError(f"{drive} is read-only ({error}). {_READ_ONLY_FIX}") from error
        raise DeployError(
            f"Copying to {drive} failed ({error}). Plug the board in again and repeat the command."
        ) from error


def _deploy_to_drive(drive: Path, as_source: bool) -> Report:
    version, major_version = read_version(drive)
    try:
        board_id = read_board_id(drive)
    except SettingsCheckError as error:
        raise DeployError(error.args[0]) from None
    if not os.access(drive, os.W_OK):
        raise DeployError(f"{drive} is read-only. {_READ_ONLY_FIX}")
    notices = []
    if major_version > TARGET_MAJOR_VERSION:
        as_source = True
        notices.append(
            f"Minesweeper is tested on CircuitPython {TARGET_MAJOR_VERSION}, whose precompiled "
            f"files {version} may not load. It was copied as source."
        )
    if as_source:
        notices.append("Source starts more slowly, and needs more memory than a Pico W has.")
    owner_settings = read_owner_settings(drive)
    safe_settings = remove_unsafe_heap_size(owner_settings)
    if safe_settings != owner_settings:
        notices.append(
            f"Removed {UNSAFE_HEAP_SETTING} from {SETTINGS_PATH}: "
            "it crashes CircuitPython into safe mode."
        )

    defaults = get_default_settings(board_id)
    own_settings = disable_generated_lines(safe_settings, defaults)
    if own_settings != safe_settings:
        notices.append(
            f"The default lines of an earlier deployment are now comments in {SETTINGS_PATH}, "
            "so that this board's pins and the self-test's results apply."
        )
    new_settings = add_missing_keys(own_settings, defaults)
    _check_settings(drive, board_id, owner_settings, new_settings)
    notices += filter(None, [describe_unset_pins(new_settings, board_id)])

    program = collect_program_files(precompile=not as_source)
    plan = create_plan(drive, program, new_settings)
    check_free_space(drive, plan)
    apply_plan(drive, plan)
    written_paths = [path for path in plan.writes if path != MANIFEST_PATH]
    unchanged_paths = [path for path in [*program, SETTINGS_PATH] if path not in plan.writes]
    return Report(
        drive,
        version,
        written_paths,
        unchanged_paths,
        plan.stale_paths,
        read_pending_moves(drive),
        notices,
    )


def _check_settings(drive: Path, board_id: str, owner_settings: bytes, new_settings: bytes) -> None:
    """Raise DeployError if the board would halt on `new_settings`."""
    if b"\0" in owner_settings:
        raise DeployError(
            f"{drive / SETTINGS_PATH} is UTF-16 or damaged, so CircuitPython cannot read it. "
            "Save it as UTF-8."
        )
    errors: tuple[str, ...] = ()
    # The owner's own text gives the line numbers that they will see, so its errors are preferred.
    for text in (new_settings, owner_settings):
        try:
            check_settings(text, board_id)
        except SettingsCheckError as error:
            errors = error.args
        if not errors:
            return
    lines = [f"{drive / SETTINGS_PATH}: {message}" for message in errors]
    raise DeployError("\n".join(["Nothing was changed, because of these errors.", *lines]))
