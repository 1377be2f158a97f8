"""The `minesweeper` command. Each subcommand imports its own modules, so that all start quickly."""

import argparse
import os
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from minesweeper.game.levels import LEVEL_NAMES, parse_level
from minesweeper.game.params import PRESETS, GameParams

if TYPE_CHECKING:
    from minesweeper_desktop.rigs.build import Build
    from minesweeper_desktop.settings_text import SettingValues

_MAX_SEED = 999_999_999
_BENCH_MODULES = ("fatfs", "ms_toollib", "playwright", "rp2040py")
_INTERRUPTED_STATUS = 130
# Fixed, because a browser keeps a separate save for each port.
_WEB_PORT = 8064


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


def main(arguments: Sequence[str] | None = None) -> int:
    tokens = list(sys.argv[1:] if arguments is None else arguments)
    if not tokens or (tokens[0].startswith("-") and tokens[0] not in ("-h", "--help")):
        tokens.insert(0, "play")
    if sys.stdout is None:
        # The shell has closed it, as with `>&-`.
        sys.stdout = open(os.devnull, "w")  # noqa: SIM115
    options = _create_parser().parse_args(tokens)
    try:
        status: int = options.run(options)
        print(end="", flush=True)
    except KeyboardInterrupt:
        return _INTERRUPTED_STATUS
    except BrokenPipeError:
        # The reader has closed the pipe. Python flushes once more as it exits, and would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        return _report_error(f"{error.filename}: {error.strerror}" if error.filename else error)
    return status


def _create_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="minesweeper", description="No-guess Minesweeper for an 8x8 NeoPixel handheld."
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    play, web, demo, console, stats, check, deploy, bundle, bench = (
        commands.add_parser(name, help=summary, description=f"{summary.capitalize()}.")
        for name, summary in (
            ("play", "play the handheld in this terminal (the default)"),
            ("web", "play in a browser, or write the site for a static host"),
            ("demo", "have a logical player win a game on the virtual handheld"),
            ("console", "play by typed moves, on standard input and output"),
            ("stats", "print the statistics and best times"),
            ("check", "check a settings.toml, and print the effective settings"),
            ("deploy", "copy the firmware to a board's drive"),
            ("bundle", "write an archive to copy onto any supported board"),
            ("bench", "measure generation and response times"),
        )
    )
    play.set_defaults(run=_run_play)
    web.set_defaults(run=_run_web)
    demo.set_defaults(run=_run_demo, level=PRESETS[0])
    console.set_defaults(run=_run_console)
    stats.set_defaults(run=_run_stats)
    check.set_defaults(run=_run_check)
    deploy.set_defaults(run=_run_deploy)
    bundle.set_defaults(run=_run_bundle)
    bench.set_defaults(run=_run_bench)

    for command in (play, demo, console):
        command.add_argument(
            "--level", type=_parse_level, metavar="LEVEL", help=f"{LEVEL_NAMES}, or such as 9x9/10"
        )
        command.add_argument(
            "--seed", type=_parse_seed, metavar="N", help=f"repeat a game: 0 to {_MAX_SEED}"
        )
        command.add_argument(
            "--nvm", type=Path, metavar="FILE", help="save in this 4 KiB image, created if missing"
        )
    for command in (play, demo):
        command.add_argument(
            "--settings", type=_load_build, metavar="FILE", help="use this settings.toml's hardware"
        )
    bundle.add_argument(
        "--output", type=_parse_output_file, required=True, metavar="FILE.zip", help="the archive"
    )
    web.add_argument("--output", type=Path, metavar="DIR", help="only write the site, to DIR")
    web.add_argument(
        "--port", type=_parse_port, default=_WEB_PORT, metavar="N", help=f"if not {_WEB_PORT}"
    )
    stats.add_argument("--nvm", type=Path, metavar="FILE", help="the save, if not that of play")
    for command in (demo, stats):
        command.add_argument("--json", action="store_true", help="print JSON")
    demo.add_argument("--taps", action="store_true", help="never hold A while pushing the stick")
    check.add_argument(
        "path",
        type=Path,
        nargs="?",
        metavar="FILE or DRIVE",
        help="if not the board that is plugged in",
    )
    demo.add_argument("--gif", type=_parse_output_file, metavar="FILE", help="record the game")
    deploy.add_argument(
        "drive", type=Path, nargs="?", metavar="DRIVE", help="its path, if CIRCUITPY is not found"
    )
    deploy.add_argument(
        "--source", action="store_true", help="copy editable source instead of precompiled files"
    )
    bench.add_argument(
        "--uf2",
        type=_parse_existing_file,
        metavar="FILE",
        help="also measure on this CircuitPython, emulated",
    )
    bench.add_argument("--quick", action="store_true", help="take fewer samples")
    return parser


def _parse_level(text: str) -> GameParams:
    try:
        return parse_level(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _parse_seed(text: str) -> int:
    if not text.isdecimal() or int(text) > _MAX_SEED:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 0 to {_MAX_SEED}")
    return int(text)


def _parse_port(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= 0xFFFF:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 to 65535")
    return int(text)


def _parse_existing_file(text: str) -> Path:
    if not Path(text).is_file():
        raise argparse.ArgumentTypeError(f"there is no file {text}")
    return Path(text)


def _load_build(text: str) -> Build:
    from minesweeper_desktop.rigs.build import load_build
    from minesweeper_desktop.settings_check import SettingsCheckError

    try:
        return load_build(_parse_existing_file(text))
    except SettingsCheckError as error:
        raise argparse.ArgumentTypeError(f"{text}: {error.args[0]}") from None


def _parse_output_file(text: str) -> Path:
    path = Path(text)
    if path.is_dir():
        raise argparse.ArgumentTypeError(f"{path} is a directory")
    if not path.parent.is_dir():
        raise argparse.ArgumentTypeError(f"there is no directory {path.parent}")
    return path


def _report_error(cause: object) -> int:
    print(f"minesweeper: {cause}", file=sys.stderr)
    return 1


def _get_settings(options: argparse.Namespace) -> SettingValues:
    return {"MINESWEEPER_SEED": options.seed}


def _run_play(options: argparse.Namespace) -> int:
    if not (os.isatty(0) and os.isatty(1)):
        return _report_error("play needs a terminal. Without one, try `minesweeper demo`.")

    from minesweeper_desktop.rigs.nvm_file import NvmFile, get_default_nvm_path
    from minesweeper_desktop.rigs.prepared_save import open_save
    from minesweeper_desktop.terminal.app import TerminalHandheld
    from minesweeper_desktop.terminal.live import LiveHandheld
    from minesweeper_desktop.virtual.flash import BLANK

    # A seeded game starts afresh, and must not replace the game that the user has going.
    path = options.nvm
    if path is None and options.seed is None:
        path = get_default_nvm_path()
        path.parent.mkdir(parents=True, exist_ok=True)
    nvm_file = NvmFile(path) if path else None
    image = bytearray(BLANK)
    if options.level or options.seed is not None:
        # Either option names a game, so the tutorial is skipped. One of that level goes on.
        session = open_save(nvm_file or image)
        params = options.level or session.game.params
        if not (session.game.is_in_progress and session.game.params == params):
            session.start_game(params)
    handheld = LiveHandheld(
        _get_settings(options), nvm_file, image=bytes(image), build=options.settings
    )
    app = TerminalHandheld(handheld)
    with handheld.rig:
        app.run()
    return _report_error(handheld.save_error) if handheld.save_error else app.return_code or 0


def _run_web(options: argparse.Namespace) -> int:
    from minesweeper_desktop.web.interpreter import InterpreterError
    from minesweeper_desktop.web.server import serve_site
    from minesweeper_desktop.web.site import build_site, write_site

    try:
        files = build_site()
    except InterpreterError as error:
        return _report_error(error)
    if options.output:
        write_site(files, options.output)
        print(f"Wrote the site to {options.output}. Any static host can serve it, under any path.")
    else:
        serve_site(files, options.port)
    return 0


def _run_demo(options: argparse.Namespace) -> int:
    from minesweeper_desktop.bot.demo import run_demo
    from minesweeper_desktop.rigs.nvm_file import NvmFile

    nvm_file = NvmFile(options.nvm) if options.nvm else None
    result = run_demo(
        options.level,
        _get_settings(options),
        nvm_file,
        options.gif,
        not options.taps,
        options.settings,
    )
    print(result.format_json() if options.json else result.format_text())
    if options.gif and not options.json:
        print(f"Wrote {options.gif}.")
    return 0 if result.is_won else 1


def _run_console(options: argparse.Namespace) -> int:
    from minesweeper_desktop.rigs.nvm_file import NvmFile
    from minesweeper_desktop.terminal.stdio_console import run_on_stdio

    nvm_file = NvmFile(options.nvm) if options.nvm else None
    run_on_stdio(options.level, options.seed, nvm_file)
    return 0


def _run_stats(options: argparse.Namespace) -> int:
    from minesweeper_desktop.rigs.nvm_file import get_default_nvm_path, read_nvm_image
    from minesweeper_desktop.stats import format_records

    path = options.nvm or get_default_nvm_path()
    image = read_nvm_image(path) if options.nvm or path.exists() else b""
    print(format_records(image, options.json))
    return 0


def _run_check(options: argparse.Namespace) -> int:
    from minesweeper_desktop.deploy import DeployError
    from minesweeper_desktop.deploy.drive import find_drive, read_file
    from minesweeper_desktop.settings_check import (
        SettingsCheckError,
        check_settings,
        describe_unset_pins,
        read_board_id,
    )
    from minesweeper_desktop.settings_text import format_settings

    try:
        path = options.path or find_drive()
        file = path / "settings.toml" if path.is_dir() else path
        # A drive may lack the file, and the defaults then apply.
        is_drive = path.is_dir() and (path / "boot_out.txt").exists()
        text = (read_file(file) or b"") if is_drive else file.read_bytes()
        board_id = read_board_id(file.parent)
        print(format_settings(check_settings(text, board_id)), end="")
        if notice := describe_unset_pins(text, board_id):
            print(f"# {notice}")
    except DeployError as error:
        return _report_error(error)
    except SettingsCheckError as error:
        print(*(f"{file}: {message}" for message in error.args), sep="\n", file=sys.stderr)
        return 1
    return 0


def _run_deploy(options: argparse.Namespace) -> int:
    from minesweeper_desktop.deploy import DeployError, deploy_firmware

    try:
        deploy_firmware(
            options.drive, as_source=options.source, show_report=partial(print, flush=True)
        )
    except DeployError as error:
        return _report_error(error)
    return 0


def _run_bundle(options: argparse.Namespace) -> int:
    from minesweeper_desktop.deploy.bundle import write_bundle

    write_bundle(options.output)
    print(f"Wrote {options.output}. Unzip it, and copy its contents onto CIRCUITPY.")
    return 0


def _run_bench(options: argparse.Namespace) -> int:
    try:
        from minesweeper_desktop.bench import run_benchmarks
        from minesweeper_desktop.rigs.emulator import ImageError
    except ModuleNotFoundError as error:
        missing = str(error.name).partition(".")[0]
        if missing not in _BENCH_MODULES:
            raise
        return _report_error(f'bench needs {missing}. In a clone, run: pip install ".[bench]"')
    try:
        run_benchmarks(options.uf2, options.quick)
    except ImageError as error:
        return _report_error(f"{options.uf2}: {error}")
    return 0
