"""The deployed firmware on real CircuitPython, on an emulated Pico with the default modules."""

from random import Random
from zipfile import ZipFile

import pytest

from minesweeper import format_game_id, parse_game_id
from minesweeper.game.params import PRESETS, GameParams
from minesweeper.palette import CURSOR
from minesweeper.storage.store import Store
from minesweeper_desktop.bench.positions import play_logical_game
from minesweeper_desktop.bench.probed_pico import ProbedPico
from minesweeper_desktop.bench.saves import create_nvm, load_session
from minesweeper_desktop.bench.worst_cases import create_lattice
from minesweeper_desktop.bot import Bot
from minesweeper_desktop.bot.frame_decoder import FrameDecoder
from minesweeper_desktop.deploy.bundle import write_bundle
from minesweeper_desktop.rigs.build import Build
from minesweeper_desktop.rigs.emulator import PICO_W_FREE_HEAP_BYTES, EmulatedPico, create_drive
from minesweeper_desktop.rigs.input_driver import A_PIN, B_PIN, CLICK_PIN, BuildDriver, InputDriver
from minesweeper_desktop.rigs.protocol import wait_for_output
from minesweeper_desktop.settings_text import DEFAULT_HOLD_UP_PIN, format_settings
from minesweeper_desktop.virtual.flash import BLANK, Flash
from support.fuzzer import ScenarioFuzzer
from support.golden_boards import SEED, assert_golden_boards, type_line
from support.memory import MAX_LIVE_BYTES
from support.saves import fill_log, start_long_game
from support.sessions import create_nvm as create_new_game_nvm
from support.sessions import save_session

HARD = PRESETS[3]
# Less indicates that play fragments the heap. At start-up there are 16 KiB, and 33 blocks of 1 KiB.
MIN_FREE_BLOCK_BYTES = 6 * 1024
MIN_FREE_BLOCK_COUNT = 24

each_heap = pytest.mark.parametrize(
    "free_heap_bytes", [None, PICO_W_FREE_HEAP_BYTES], ids=["full heap", "120 KB"]
)


def assert_no_failure(pico):
    """The firmware survives its own errors, so only the serial port tells of one."""
    output = pico.receive_bytes()
    assert b"Traceback" not in output and b"safe mode" not in output, output.decode()


@pytest.mark.parametrize(
    ("free_heap_bytes", "as_source"),
    [(None, False), (PICO_W_FREE_HEAP_BYTES, False), (None, True)],
    ids=["full heap", "120 KB", "source"],
)
def test_classic_is_won_across_a_power_cut(uf2, tmp_path, free_heap_bytes, as_source):
    drive = create_drive(tmp_path, as_source=as_source)
    pico = EmulatedPico(uf2, drive, seed=1, free_heap_bytes=free_heap_bytes)
    before = Bot(InputDriver(pico))
    before.start_game("classic")
    while before.is_won is None and not before.flags:
        before.play_move()
    assert before.is_won is None
    assert_no_failure(pico)

    pico.power_cycle()
    after = Bot(InputDriver(pico))
    after.join_game("classic", before.cursor)
    assert (after.numbers, after.flags) == (before.numbers, before.flags)
    assert after.play_to_end()
    assert_no_failure(pico)


@each_heap
def test_hard_is_generated_while_the_cursor_moves(uf2, tmp_path, free_heap_bytes):
    pico = EmulatedPico(uf2, create_drive(tmp_path), seed=2, free_heap_bytes=free_heap_bytes)
    bot = Bot(InputDriver(pico))
    bot.start_game("hard")
    bot.move_to((3, 20))
    bot.move_to((10, 12))
    for _ in range(20):
        bot.play_move()
    assert bot.is_won is None and len(bot.numbers) > 20
    assert_no_failure(pico)


@each_heap
def test_hard_is_won_from_a_save_near_its_end(uf2, tmp_path, free_heap_bytes):
    positions = list(play_logical_game(HARD, Random(3)))
    nvm = create_nvm(HARD, positions[:-6])
    pico = EmulatedPico(uf2, create_drive(tmp_path), nvm=nvm, free_heap_bytes=free_heap_bytes)
    game = load_session(nvm).game
    bot = Bot(InputDriver(pico))
    bot.join_game("hard", (game.row, game.col))
    # What a player remembers of the board beyond the window.
    cells = {(row, col): game.board.cell(row, col) for row in range(16) for col in range(30)}
    bot.knowledge.numbers |= {
        position: cell.adjacent for position, cell in cells.items() if cell.revealed
    }
    assert bot.play_to_end()
    assert_no_failure(pico)


@each_heap
def test_random_input_keeps_the_memory_budget(uf2, free_heap_bytes):
    pico = ProbedPico(uf2, seed=4, free_heap_bytes=free_heap_bytes)
    wait_for_output(pico, lambda output: b"Press Enter" in output, 10_000)
    ScenarioFuzzer(pico, seed=free_heap_bytes or 1).run_scenarios(120_000)
    heap = pico.measure_heap()
    print(f"{pico.now_ms / 1000:.0f} emulated seconds: {heap}")
    assert heap.live_bytes <= MAX_LIVE_BYTES
    assert heap.largest_block_bytes >= MIN_FREE_BLOCK_BYTES
    assert heap.free_block_count >= MIN_FREE_BLOCK_COUNT
    assert heap.idle_bytes == 0


def test_no_flick_is_lost_at_start_up_or_while_the_console_opens(uf2, tmp_path):
    pico = EmulatedPico(
        uf2,
        create_drive(tmp_path),
        nvm=create_new_game_nvm(),
        free_heap_bytes=PICO_W_FREE_HEAP_BYTES,
    )
    driver = InputDriver(pico)
    decoder = FrameDecoder(pico)
    pico.run_until(lambda: CURSOR in decoder.frame, 10_000)
    flick_count = 0
    for offset_ms in range(0, 80, 8):
        for _ in range(4):
            driver.push_stick(0, 1)
            flick_count += 1
        decoder.expect_frame(lambda frame: CURSOR in frame, "the cursor")
        assert decoder.frame.index(CURSOR) % 8 == (3 + flick_count) % 8, offset_ms
        pico.send_bytes(b"quit\r")
        wait_for_output(pico, lambda output: b"Goodbye" in output, 5000)
        pico.run_for(100)
        pico.send_bytes(b"\r")
        pico.run_for(offset_ms)


def test_the_golden_boards_and_a_masked_game_id(uf2, tmp_path):
    drive = create_drive(tmp_path, {"MINESWEEPER_SEED": SEED})
    pico = EmulatedPico(uf2, drive, free_heap_bytes=PICO_W_FREE_HEAP_BYTES)
    assert_golden_boards(pico)
    masked_id = "8x8:4,1,m32080a839719f391"
    type_line(pico, masked_id)
    assert type_line(pico, "id").split()[0] == format_game_id(*parse_game_id(masked_id))


@pytest.mark.parametrize(
    ("page_index", "as_source"),
    [(1, False), (2, False), (3, False), (1, True)],
    ids=["retry", "puzzle", "custom", "source"],
)
def test_the_deepest_calls_fit_the_stack_and_the_heap(uf2, tmp_path, page_index, as_source):
    """With the console open, a confirmed page of the menu starts a game, whose save compacts."""
    flash = Flash()
    session = start_long_game(GameParams(9, 9, 12), flash)
    nvm = fill_log(session, flash, free_size=300)
    pico = EmulatedPico(
        uf2,
        create_drive(tmp_path, as_source=as_source),
        nvm=nvm,
        free_heap_bytes=None if as_source else PICO_W_FREE_HEAP_BYTES,
    )
    # Without a charged capacitor, the erase would be put off.
    pico.set_analog(DEFAULT_HOLD_UP_PIN, 0xFFFF)
    driver = InputDriver(pico, pause_ms=1200 if as_source else 300)
    FrameDecoder(pico).expect_frame(lambda frame: CURSOR in frame, "the cursor")
    if not as_source:
        type_line(pico, "board")
    driver.tap_button(CLICK_PIN)
    for direction in [(1, 0)] * 2 + [(0, 1)] * page_index:
        driver.push_stick(*direction)
    for _ in range(1 + (page_index >= 2)):
        driver.tap_button(A_PIN)
    driver.push_stick(0, 1)
    driver.tap_button(A_PIN)
    pico.run_for(3 * driver.pause_ms)
    assert_no_failure(pico)
    assert pico.nvm.count(0xFF) > 3000
    assert bool(load_session(pico.nvm).game.board.revealed_mask) == (page_index in (1, 2))


def test_the_bundle_runs_with_no_settings_and_its_self_test_is_saved(uf2, tmp_path):
    write_bundle(tmp_path / "game.zip")
    with ZipFile(tmp_path / "game.zip") as archive:
        archive.extractall(tmp_path / "drive")
    pico = EmulatedPico(uf2, tmp_path / "drive", seed=1, free_heap_bytes=PICO_W_FREE_HEAP_BYTES)
    wait_for_output(pico, lambda output: b"scrambled" in output, 10_000)
    driver = InputDriver(pico, pause_ms=200)
    # The self-test, with the second choice of wiring, and no test of the stick.
    for pin in (B_PIN, B_PIN, B_PIN, A_PIN, B_PIN, A_PIN, A_PIN, A_PIN, A_PIN):
        driver.tap_button(pin)
    pico.run_for(500)
    for pin in (A_PIN, CLICK_PIN):
        driver.tap_button(pin)
    wait_for_output(pico, lambda output: b"Press Enter" in output.partition(b"Saved.")[2], 10_000)
    bot = Bot(BuildDriver(pico, Build(b'MINESWEEPER_PANEL_WIRING = "serpentine"')))
    bot.start_game("classic")
    assert bot.play_to_end()
    assert_no_failure(pico)


def test_a_16x16_panel_wins_within_the_memory_budget(uf2):
    settings = {"MINESWEEPER_PANEL_WIDTH": 16, "MINESWEEPER_PANEL_HEIGHT": 16}
    nvm = create_nvm(HARD, list(play_logical_game(HARD, Random(3)))[:40])
    pico = ProbedPico(uf2, settings=settings, nvm=nvm, free_heap_bytes=PICO_W_FREE_HEAP_BYTES)
    driver = BuildDriver(pico, Build(format_settings(settings).encode()), pause_ms=150)
    bot = Bot(driver)
    bot.frame_decoder.expect_frame(lambda frame: CURSOR in frame, "the cursor")
    pico.run_for(500)
    heap = pico.measure_heap()
    print(heap)
    assert heap.live_bytes <= MAX_LIVE_BYTES and heap.idle_bytes == 0
    type_line(pico, "new classic")
    bot.join_game("classic")
    assert bot.play_to_end(can_drag=False)
    assert_no_failure(pico)


def test_a_game_id_that_compacts_a_full_log_fits_the_heap(uf2):
    flash = Flash()
    session = start_long_game(HARD, flash)
    game_id = format_game_id(session.game.board, (3, 3))
    nvm = fill_log(session, flash, free_size=1000)
    pico = ProbedPico(uf2, nvm=nvm, free_heap_bytes=PICO_W_FREE_HEAP_BYTES)
    pico.set_analog(DEFAULT_HOLD_UP_PIN, 0xFFFF)
    wait_for_output(pico, lambda output: b"Press Enter" in output, 10_000)
    assert "Mines left: 99" in type_line(pico, game_id)
    # The compaction waits until the command's modules are unloaded.
    pico.run_for(1000)
    assert_no_failure(pico)
    assert pico.nvm.count(0xFF) > 3000


def test_a_lattice_is_analysed_beside_the_console_within_the_heap(uf2, tmp_path):
    board = create_lattice(HARD.grid, HARD.mine_count, Random(1))
    flash = bytearray(BLANK)
    store = Store(flash)
    session = store.open_session(None)
    session.store = store
    session.start_game(HARD)
    session.game.board = board
    save_session(session)
    pico = EmulatedPico(
        uf2, create_drive(tmp_path), nvm=bytes(flash), free_heap_bytes=PICO_W_FREE_HEAP_BYTES
    )
    row, col = HARD.grid.get_position(board.mine_mask)
    type_line(pico, "board")
    pico.send_bytes(f"{col + 1} {row + 1} r\r".encode())
    pico.run_for(10_000)
    pico.send_bytes(b"back\r")
    output = wait_for_output(pico, lambda output: b"Mines left" in output, 3000)
    assert b"Not judged" in output and b"Traceback" not in output, output.decode()


def test_an_idle_game_allocates_nothing(uf2):
    """The random-input test checks this too, but takes half an hour."""
    pico = ProbedPico(uf2, nvm=create_nvm(HARD, list(play_logical_game(HARD, Random(3)))[:40]))
    wait_for_output(pico, lambda output: b"Press Enter" in output, 10_000)
    assert pico.measure_heap().idle_bytes == 0
