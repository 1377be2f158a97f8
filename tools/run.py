"""Set up .venv if needed, then run `test`, `lint` or any `minesweeper` command."""

from __future__ import annotations

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
SCRIPTS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON_MANIFESTS = (
    "pyproject.toml",
    "lib/requirements.txt",
    "minesweeper_desktop/requirements.txt",
)


def run_command(*command: str | Path, cwd: Path | None = ROOT) -> None:
    if status := subprocess.call(command, cwd=cwd):
        sys.exit(status)


def install_packages(name: str, manifests: tuple[str, ...], *command: str | Path) -> None:
    """Run `command`, unless it has already succeeded with the same `manifests`."""
    digest = hashlib.sha256(b"".join((ROOT / path).read_bytes() for path in manifests))
    marker_file = VENV / f"{name}-{digest.hexdigest()[:12]}"
    if not marker_file.exists():
        print(f"Installing the {name} packages...", file=sys.stderr)
        run_command(*command)
        marker_file.touch()


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 14):  # noqa: UP036 - this runs before pip can check
        sys.exit(
            f"This is Python {sys.version.split()[0]}, and the tools need 3.14 or newer. "
            "Get it from https://www.python.org/downloads/, or run:\n"
            "  uv run --no-project --python 3.14 tools/run.py\n"
            "A board needs no Python: docs/building.md shows how to copy the game by hand."
        )
    if not shutil.which("pip", path=SCRIPTS):
        venv.create(VENV, with_pip=True)
    task = arguments[0] if arguments else "play"
    pip = (SCRIPTS / "pip", "install", "--quiet", "--editable")
    if task in ("test", "lint", "bench"):
        install_packages("development", PYTHON_MANIFESTS, *pip, ".[bench]", "--group", "dev")
        if task != "lint" and not shutil.which("chromium"):
            playwright = (SCRIPTS / "playwright", "install", "--only-shell", "chromium")
            install_packages("browser", PYTHON_MANIFESTS, *playwright)
    else:
        install_packages("game", PYTHON_MANIFESTS, *pip, ".")

    if task == "test":
        npm = shutil.which("npm") or sys.exit("The tests need Node.js, but npm was not found.")
        install_packages("Node", ("package-lock.json",), npm, "ci", "--silent")
        run_command(SCRIPTS / "pytest", "--numprocesses=auto", *arguments[1:])
    elif task == "lint":
        run_command(SCRIPTS / "ruff", "check")
        run_command(SCRIPTS / "ruff", "format", "--check")
        run_command(SCRIPTS / "mypy")
        run_command(SCRIPTS / "lint-imports", "--no-cache", "--no-logo")
    else:
        run_command(SCRIPTS / "minesweeper", *arguments, cwd=None)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
