"""Assembles the static site. Every URL in it is relative, so it works under any path."""

import gzip
import hashlib
import io
import json
from base64 import b64encode
from collections.abc import Mapping
from pathlib import Path

from minesweeper_desktop.deploy.bundle import write_bundle
from minesweeper_desktop.deploy.compiler import compile_module
from minesweeper_desktop.paths import CORE_DIRECTORY
from minesweeper_desktop.web.icon import render_icon
from minesweeper_desktop.web.interpreter import read_interpreter_files
from minesweeper_desktop.web.manual import render_manual

_DIRECTORY = Path(__file__).resolve().parent
_STATIC_DIRECTORY = _DIRECTORY / "static"
_DESKTOP_MODULES = ("guide.py", "rendering/colors.py", "web/page/*.py")
_UNUSED_PACKAGE = "self_test"
_ICON_SIDES = (192, 512)
# Its presence marks a directory as an earlier copy of this site.
_MARKER_NAME = "minesweeper.webmanifest"


def build_site() -> dict[str, bytes]:
    """Return the contents by path."""
    files = read_interpreter_files()
    files |= {path.name: path.read_bytes() for path in _STATIC_DIRECTORY.iterdir()}
    files |= render_manual(files.pop("manual.html").decode())
    files |= {f"icon-{side}.png": render_icon(side) for side in _ICON_SIDES}
    files["program.bin"] = _pack_program()
    bundle = io.BytesIO()
    write_bundle(bundle)
    files["minesweeper.zip"] = bundle.getvalue()
    return stamp_version(files)


def stamp_version(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Put a digest of the site into its URLs and its service worker, so that caches see changes."""
    digest = hashlib.sha256()
    for path in sorted(files):
        digest.update(files[path])
    version = digest.hexdigest()[:12].encode()
    cached_paths = json.dumps(sorted(files.keys() - {"service-worker.js"})).encode()
    return {
        path: data.replace(b"__VERSION__", version).replace(b"__PATHS__", cached_paths)
        if path.endswith((".html", ".js"))
        else data
        for path, data in files.items()
    }


def write_site(files: Mapping[str, bytes], directory: Path) -> None:
    """Raises FileExistsError rather than replace a file of another site."""
    if not (directory / _MARKER_NAME).exists():
        for path in sorted(files):
            if (directory / path).exists():
                raise FileExistsError(f"{directory / path} is not this site's, so it is kept")
    for path in sorted(files, key=_MARKER_NAME.__ne__):
        (directory / path).parent.mkdir(parents=True, exist_ok=True)
        (directory / path).write_bytes(files[path])


def _pack_program() -> bytes:
    """Return the precompiled modules as gzipped JSON, in base64 by path."""
    paths = [path for path in CORE_DIRECTORY.rglob("*.py") if path.parent.name != _UNUSED_PACKAGE]
    paths += [path for pattern in _DESKTOP_MODULES for path in _DIRECTORY.parent.glob(pattern)]
    program = {}
    for path in sorted(paths):
        name = path.relative_to(CORE_DIRECTORY.parent).with_suffix(".mpy").as_posix()
        data = compile_module(name, path.read_bytes(), magic=b"M")
        program[name] = b64encode(data).decode()
    return gzip.compress(json.dumps(program).encode())
