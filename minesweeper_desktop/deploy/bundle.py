"""`minesweeper bundle`: one archive to copy onto any supported board."""

from pathlib import Path
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from minesweeper_desktop.deploy.drive import TARGET_MAJOR_VERSION
from minesweeper_desktop.deploy.firmware import ENTRY_POINT, collect_program_files
from minesweeper_desktop.deploy.plan import MANIFEST_PATH, format_manifest_entry
from minesweeper_desktop.paths import read_library_licenses
from minesweeper_desktop.settings_text import BOARD_PINS

_INSTRUCTIONS = f"""Minesweeper for a NeoPixel handheld

1. Install CircuitPython {TARGET_MAJOR_VERSION} on the board, from https://circuitpython.org/downloads.
2. On the CIRCUITPY drive, delete the minesweeper and hardware directories of any earlier copy.
   Move a code.py of your own out of the way, since the next step replaces it.
3. Copy everything here onto the drive, eject it, and plug the board in again.

If the picture is scrambled, hold A while you plug in. In the self-test that follows, B shows the
next choice and A accepts: one full line in one colour, a straight diagonal, a frame along all four
edges, an upright F, and R, G and B in their colours. Then push the stick as each arrow points, and
click it.

These boards need no settings.toml. Their pins are:
"""


def write_bundle(file: Path | BinaryIO) -> None:
    """The same version always gives the same bytes."""
    files = collect_program_files(precompile=True)
    files |= {f"lib/{name}.LICENSE.txt": text for name, text in read_library_licenses().items()}
    # With the manifest, a later `deploy` replaces these files instead of backing them up.
    entries = sorted(format_manifest_entry(name, data) + "\n" for name, data in files.items())
    files[MANIFEST_PATH] = "".join(entries).encode()
    boards = [
        f"\n{board_id}\n" + "".join(f"  {key} {name}\n" for key, name in pins.items())
        for board_id, pins in BOARD_PINS.items()
    ]
    files["minesweeper-readme.txt"] = "".join([_INSTRUCTIONS, *boards]).encode()
    with ZipFile(file, "w") as archive:
        for name in sorted(files, key=lambda name: (name == ENTRY_POINT, name)):
            entry = ZipInfo(name)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, files[name], ZIP_DEFLATED)
