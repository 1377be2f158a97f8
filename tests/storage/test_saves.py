"""Save format 2: the log in nvm, under power cuts and damage, and on flash that holds anything."""

import random
from itertools import islice, product

import pytest

from minesweeper import analyze
from minesweeper.game.move import CHORD, HINT, REVEAL, TOGGLE_FLAG, UNDO, Move
from minesweeper.game.options import AUTOPILOT, BRIGHTNESS, INTRODUCED_NUMBERS, OPTIONS
from minesweeper.game.params import PRESETS, GameParams
from minesweeper.game.prefetcher import BoardPrefetcher
from minesweeper.game.records import get_record_key
from minesweeper.storage.log_format import (
    HEADER,
    LAYOUT_RECORD,
    OPTIONS_RECORD,
    START_RECORD,
    count_zero_bits,
    encode_move,
    encode_record,
)
from minesweeper.storage.scanner import LogSummary
from minesweeper.storage.store import Store
from minesweeper.ui.interface import SLEEP_TIMEOUT_MS
from minesweeper_desktop.bot.bot import Bot
from minesweeper_desktop.rigs.input_driver import A_PIN, B_PIN, InputDriver
from minesweeper_desktop.rigs.virtual_rig import VirtualRig
from minesweeper_desktop.virtual.flash import BLANK, SIZE, Flash, apply_partial_write
from support.handheld import Handheld
from support.positions import mask_to_cells
from support.saves import (
    History,
    can_save_again,
    fill_log,
    get_undecidable_mask,
    list_records,
    play_eventful_game,
    restore_state,
    start_long_game,
)
from support.sessions import (
    PRESET_NAMES,
    create_nvm,
    cycle_option,
    describe_state,
    find_unflagged_mines,
    open_session,
    play_at,
    play_logically,
    play_moves,
    save_session,
    win_game,
)

CLASSIC, EASY, MEDIUM, HARD, _ = PRESETS
LARGEST = GameParams(30, 24, 100)
DEFAULT_STATE = describe_state(open_session())
FOREIGN = {
    "blank": BLANK,
    "zeroed": bytes(SIZE),
    "random": random.Random(1).randbytes(SIZE),
    "another program's": b'{"ssid": "home", "boots": 7}'.ljust(SIZE, b"\xff"),
    "our header, then zeros": HEADER.ljust(SIZE, b"\0"),
    "our header, then noise": HEADER + random.Random(2).randbytes(SIZE - len(HEADER)),
}
PROFILE_KEYS = ("options", "best")

each_level = pytest.mark.parametrize("params", PRESETS, ids=PRESET_NAMES)
each_foreign_image = pytest.mark.parametrize("image", FOREIGN.values(), ids=FOREIGN)


def get_position(state):
    return state["level"], state["mines"], state["revealed"], state["flags"], state["fatal"]


def assert_between(state, before, after):
    """A write may hold several entries, so each part of `state` is from before or after it."""
    assert all(state[key] in (before[key], after[key]) for key in (*PROFILE_KEYS, "level", "fatal"))
    if get_position(state) not in (get_position(before), get_position(after)):
        assert state["options"][AUTOPILOT.index]
        assert (
            before["revealed"] & ~state["revealed"] == state["revealed"] & ~after["revealed"] == 0
        )


# The encoding


def test_the_berger_check_counts_the_zeros():
    rng = random.Random(1)
    for data in [0, 2**27 - 1, *(rng.getrandbits(27) for _ in range(2000))]:
        assert count_zero_bits(data) == 27 - data.bit_count()


@pytest.mark.parametrize("params", [*PRESETS, LARGEST], ids=lambda params: params.name)
@pytest.mark.parametrize("autopilot", [0, 1])
def test_after_any_move_the_log_restores_the_live_game(params, autopilot):
    """Wrong flags, set and cleared at random, hold back flood fills."""
    rng = random.Random(1)
    flash = Flash()
    session = open_session(flash)
    session.set_option(AUTOPILOT, autopilot)
    session.start_game(params)
    for _ in range(400):
        game, board = session.game, session.game.board
        cells = sorted(mask_to_cells(board, board.grid.full_mask))
        safe_cells = sorted(mask_to_cells(board, analyze(board).safe_mask & board.hidden_mask))
        if game.is_won:
            session.start_game(params)
        elif game.fatal_mask:
            play_moves(session, Move(UNDO))
        else:
            kind = rng.choice((REVEAL, REVEAL, TOGGLE_FLAG, TOGGLE_FLAG, CHORD, CHORD, HINT))
            if kind == CHORD or rng.random() < 0.2:
                safe_cells = []
            session.advance_clock(rng.choice((0, 130, 2_000_000)))
            play_at(session, kind, rng.choice(safe_cells or cells))
        # A move without effect is not saved, so its cursor and time are flushed here.
        session.suspend_clock()
        expected = describe_state(session)
        ignored = {} if session.game.is_in_progress else {"cursor": 0}
        assert restore_state(flash.image) | ignored == expected | ignored


def test_only_the_first_sector_of_a_larger_nvm_is_used():
    memory = bytearray(2 * SIZE)
    session = Store(memory).open_session(BoardPrefetcher(random.Random(1)))
    for _ in range(3):
        session.start_game(HARD)
        win_game(session)
    assert restore_state(bytes(memory[:SIZE]))["revealed"] == session.game.board.revealed_mask
    assert len(memory) == 2 * SIZE and not any(memory[SIZE:])


def test_unknown_records_and_options_survive_compaction():
    flash = Flash()
    session = start_long_game(CLASSIC, flash)
    options = bytes(session.option_values) + b"\x07"
    unknown = encode_record(200, b"old", 5) + encode_record(200, b"statistics", 5)
    unknown += encode_record(201, b"\xff" * 9) + encode_record(OPTIONS_RECORD, options)
    flash = Flash((flash.image[: session.store.log_size] + unknown).ljust(SIZE, b"\xff"))
    session = open_session(flash)
    assert session.game.is_in_progress
    while flash.erases < 3:
        session.start_game(HARD)
        win_game(session)
    payloads = LogSummary(bytearray(flash.image)).payloads
    assert (payloads[200, 5], payloads[201, 0]) == (b"statistics", b"\xff" * 9)
    assert payloads[OPTIONS_RECORD, 0] == options


# Power cuts and damage


@pytest.mark.parametrize("autopilot", [False, True], ids=["by hand", "autopilot"])
@each_level
def test_a_cut_at_any_byte_of_a_game_loses_only_that_write(params, autopilot):
    flash = Flash()
    win_game(start_long_game(CLASSIC, flash))
    history = History(flash.image)
    if autopilot:
        cycle_option(history.session, AUTOPILOT)
    play_eventful_game(history.session, params, random.Random(1))
    history.session.start_game(CLASSIC)
    win_game(history.session)
    assert history.flash.erases == 0
    for image, write, before, after in history.iterate_writes():
        for programmed in range(write.length):
            assert_between(
                restore_state(apply_partial_write(image, write, programmed)), before, after
            )
        assert restore_state(apply_partial_write(image, write, write.length)) == after, write


@each_level
def test_saving_goes_on_after_a_cut_at_any_byte_and_erases_nothing(params):
    history = History()
    history.session.start_game(params)
    list(islice(play_logically(history.session, random.Random(2)), 30))
    for image, write, _, _ in list(history.iterate_writes())[1:]:
        for programmed in range(write.length):
            assert can_save_again(apply_partial_write(image, write, programmed)), (
                write,
                programmed,
            )


def test_a_write_whose_bits_arrive_in_any_order_loses_only_itself():
    """A chip programs a page's bits together, so a real cut need not stop at a whole byte."""
    rng = random.Random(3)
    history = History()
    play_eventful_game(history.session, MEDIUM, rng)
    for image, write, before, after in list(history.iterate_writes())[2:]:
        for fraction in (0.05, 0.5, 0.95) * 3:
            unfinished = bytes(
                byte | sum(1 << bit for bit in range(8) if rng.random() < fraction)
                for byte in write.data
            )
            torn_image = image[: write.offset] + unfinished + image[write.offset + write.length :]
            assert_between(restore_state(torn_image), before, after)
            assert can_save_again(torn_image), (write, unfinished)


def test_cut_after_cut_in_one_log_never_loses_more_than_one_move():
    rng = random.Random(4)
    image = create_nvm()
    for _ in range(400):
        history = History(image)
        session = history.session
        if session.game.is_over:
            session.start_game(rng.choice(PRESETS))
        list(islice(play_logically(session, rng), rng.randint(1, 6)))
        image, write, before, after = list(history.iterate_writes())[-1]
        programmed = write.length if write.erased else rng.randrange(write.length)
        image = apply_partial_write(image, write, programmed)
        assert_between(restore_state(image), before, after)


@pytest.mark.parametrize("is_compacted", [False, True])
def test_no_flipped_bit_loses_a_record_or_an_option_and_the_game_only_goes_back(is_compacted):
    history = History(create_nvm())
    session = history.session
    for params in (CLASSIC, EASY) if not is_compacted else (CLASSIC, HARD, HARD):
        session.start_game(params)
        win_game(session)
    cycle_option(session, BRIGHTNESS)
    session.start_game(HARD)
    list(islice(play_logically(session, random.Random(1)), 10))
    assert history.flash.erases == is_compacted
    expected = describe_state(session)
    positions = {get_position(state) for *_, state in history.iterate_writes()}
    positions.add(get_position(DEFAULT_STATE))
    offsets = [*range(session.store.log_size + 8), SIZE - 1]
    for offset, bit in product(offsets, range(8)):
        image = bytearray(history.flash.image)
        image[offset] ^= 1 << bit
        state = restore_state(image)
        assert [state[key] for key in PROFILE_KEYS] == [expected[key] for key in PROFILE_KEYS]
        assert get_position(state) in positions, (offset, bit)
        if bit == offset % 8:
            assert can_save_again(image) or offset == SIZE - 1


def test_a_damaged_move_takes_the_game_back_to_just_before_it():
    rng = random.Random(5)
    history = History()
    play_eventful_game(history.session, MEDIUM, rng)
    moves = [
        entry for entry in history.iterate_writes() if entry[1].length == 4 and entry[1].offset
    ]
    assert len(moves) > 100
    for _, write, before, _ in moves:
        image = bytearray(history.flash.image)
        image[write.offset + rng.randrange(4)] ^= 1 << rng.randrange(8)
        assert get_position(restore_state(image)) == get_position(before)


def test_no_destroyed_record_loses_a_best_time_or_an_option():
    flash = Flash()
    session = start_long_game(CLASSIC, flash)
    win_game(session)
    cycle_option(session, BRIGHTNESS)
    expected = describe_state(session)
    spans = [
        (0, 4),
        *((record.start, record.end) for record in list_records(flash.image)),
    ]
    for (start, end), byte in product(spans, b"\0\xff\xaf"):
        state = restore_state(
            flash.image[:start] + bytes([byte]) * (end - start) + flash.image[end:]
        )
        assert [state[key] for key in PROFILE_KEYS] == [expected[key] for key in PROFILE_KEYS]


@pytest.mark.parametrize("cause", ["mine", "guess"])
@each_level
def test_a_loss_is_saved_before_anything_can_show_it(params, cause):
    flash = Flash()
    session = start_long_game(params, flash)
    board = session.game.board
    cell = min(
        mask_to_cells(
            board,
            board.mine_mask if cause == "mine" else get_undecidable_mask(board) & ~board.mine_mask,
        )
    )
    session.submit_move(Move(REVEAL, *cell))
    while not session.game.fatal_mask:
        assert session.is_busy
        session.run_job_step()
    resumed = open_session(Flash(flash.image))
    assert describe_state(resumed) == describe_state(session)
    play_moves(session)
    play_moves(resumed)
    assert resumed.post_mortem.groups == session.post_mortem.groups
    assert resumed.post_mortem.summary == session.post_mortem.summary


@each_level
def test_the_autopilot_finishes_after_a_cut_what_it_began(params):
    flash = Flash()
    start_long_game(params, flash)
    history = History(flash.image)
    cycle_option(history.session, AUTOPILOT)
    play_moves(history.session)
    image, _, before, after = list(history.iterate_writes())[-1]
    assert 0 < before["revealed"] != after["revealed"]
    resumed = open_session(Flash(image))
    play_moves(resumed)
    assert describe_state(resumed) == after


# Erases


@pytest.mark.parametrize("autopilot", [0, 1])
@pytest.mark.parametrize(
    ("params", "games_per_erase"), [(CLASSIC, 25), (HARD, 2)], ids=["classic", "hard"]
)
def test_erases_are_rare_and_only_the_start_of_a_game_causes_one(
    params, games_per_erase, autopilot
):
    flash = Flash()
    session = open_session(flash)
    session.set_option(AUTOPILOT, autopilot)
    for _ in range(6 * games_per_erase):
        session.start_game(params)
        erases = flash.erases
        win_game(session)
        assert flash.erases == erases
    # The autopilot lists every cell that it changes.
    assert 0 < flash.erases <= 6 + autopilot


def test_a_game_that_outgrows_the_log_keeps_everything():
    flash = Flash()
    session = start_long_game(CLASSIC, flash)
    win_game(session)
    session.start_game(HARD)
    play_at(session, REVEAL, (3, 3))
    cell = find_unflagged_mines(session)[0]
    for _ in range(2000):
        play_at(session, TOGGLE_FLAG, cell)
        assert restore_state(flash.image) == describe_state(session)
    assert flash.erases == 2


def test_a_compaction_in_mid_game_keeps_the_move_list():
    flash = Flash()
    session = open_session(flash, can_erase=lambda is_urgent: is_urgent)
    while not flash.erases:
        session.start_game(MEDIUM)
        for _ in play_logically(session, random.Random(1)):
            if flash.erases:
                break
    record_types = [record.record_type for record in list_records(flash.image)]
    assert record_types[:2] == [START_RECORD, LAYOUT_RECORD]
    assert restore_state(flash.image) == describe_state(session)


def test_a_port_that_erases_on_every_write_saves_only_at_checkpoints():
    flash = Flash(bytes(SIZE), erases_on_write=True)
    session = open_session(flash)
    for action in [
        win_game,
        lambda session: cycle_option(session, BRIGHTNESS),
        type(session).suspend_clock,
    ] * 3:
        session.start_game(HARD)
        write_count = len(flash.writes)
        list(islice(play_logically(session, random.Random(1)), 20))
        for _ in range(600 * (flash.erases > 5)):
            play_at(
                session,
                TOGGLE_FLAG,
                min(mask_to_cells(session.game.board, session.game.board.mine_mask)),
            )
        assert len(flash.writes) == write_count
        action(session)
        assert len(flash.writes) == write_count + 1
        assert restore_state(flash.image) == describe_state(session)


def test_the_firmware_recognises_such_a_port():
    with Handheld(erases_on_write=True) as handheld:
        handheld.reveal_first_cell()
        assert handheld.flash.writes == []
        handheld.lose_game()
        assert restore_state(handheld.nvm)["fatal"]


@each_foreign_image
def test_booting_writes_nothing(image):
    flash = Flash(image)
    session = open_session(flash)
    while session.run_job_step() or session.run_prefetch_step():
        pass
    assert flash.writes == []


def test_without_hold_up_a_full_log_waits_for_a_press():
    flash = Flash()
    session = start_long_game(HARD, flash)
    cycle_option(session, AUTOPILOT)
    session.set_option(INTRODUCED_NUMBERS, 0)
    with Handheld(nvm=fill_log(session, flash), has_hold_up=False) as handheld:
        assert handheld.game.board != session.game.board
        handheld.stall_program(SLEEP_TIMEOUT_MS)
        handheld.run_for(SLEEP_TIMEOUT_MS + 1000)
        assert not any(handheld.leds)
        assert handheld.flash.erases == 0
        handheld.tap_button(A_PIN)
        handheld.choose_page("Brightness")
        handheld.run_for(100)
        assert handheld.flash.erases == 1
        assert restore_state(handheld.nvm)["revealed"] == handheld.game.board.revealed_mask


@pytest.mark.parametrize("cut_ms", [-200, -50, -10, *range(0, 480, 20)])
@pytest.mark.parametrize("uptime_ms", [500, 11_700, 30_000], ids=["uncharged", "barely", "charged"])
def test_with_hold_up_no_cut_around_the_slowest_erase_loses_more_than_a_move(uptime_ms, cut_ms):
    """The press comes `cut_ms` before the cut, on a log that is due for compaction."""
    flash = Flash()
    session = start_long_game(CLASSIC, flash)
    win_game(session)
    session.start_game(HARD)
    play_at(session, REVEAL, (3, 3))
    play_at(session, TOGGLE_FLAG, find_unflagged_mines(session)[0])
    with Handheld(nvm=fill_log(session, flash, free_size=200)) as handheld:
        # 400 ms for the erase, and 3 ms for each of 16 pages.
        handheld.flash.erase_us = 448_000
        handheld.stall_program(uptime_ms - handheld.now_ms)
        handheld.run_for(uptime_ms - handheld.now_ms)
        if cut_ms < 0:
            handheld.hold_up.is_supplied = False
            for _ in range(-cut_ms):
                handheld.run_for(1)
        handheld.set_switch(B_PIN, True)
        handheld.run_for(max(0, cut_ms))
        handheld.cut_supply()
        state, expected = restore_state(handheld.nvm), describe_state(session)
        assert [state[key] for key in ("best", "revealed")] == [
            expected["best"],
            expected["revealed"],
        ]
        if cut_ms >= 20:
            assert state["flags"] == 0
            assert handheld.flash.erases == (uptime_ms > 500)


def test_without_hold_up_the_same_cut_would_lose_everything():
    flash = Flash()
    session = start_long_game(CLASSIC, flash)
    with Handheld(nvm=fill_log(session, flash), has_hold_up=False, boot_ms=21_000) as handheld:
        handheld.send_bytes(b"new hard\r")
        while not handheld.flash.erases:
            handheld.run_for(1)
        handheld.cut_supply()
        assert handheld.nvm == BLANK


# What is kept


@each_foreign_image
def test_an_image_that_is_not_ours_starts_fresh_and_is_taken_over(image):
    assert restore_state(image) == DEFAULT_STATE
    flash = Flash(image)
    session = open_session(flash)
    win_game(session)
    assert restore_state(flash.image) == describe_state(session)
    assert flash.erases <= 1


@pytest.mark.parametrize("version", [3, 7, 200])
def test_a_later_format_is_never_written_and_the_player_is_told(version):
    image = b"MSW" + bytes([version]) + random.Random(1).randbytes(100).ljust(SIZE - 4, b"\xff")
    with Handheld(nvm=image) as handheld:
        assert "newer version" in handheld.text and "newer version" in handheld.read_output()
        handheld.bot.start_game("classic")
        assert handheld.bot.play_to_end()
        assert handheld.flash.writes == []


def test_the_extremes_of_every_field_are_kept():
    flash = Flash()
    session = start_long_game(LARGEST, flash)
    session.option_values[:] = [len(option.labels) - 1 for option in OPTIONS]
    session.store.records.best_times |= {
        get_record_key(HARD, 3): 10**8,
        get_record_key(CLASSIC, 0): 1,
    }
    game = session.game
    game.elapsed_ms = 10**10
    session.move_cursor(23, 29)
    game.fatal_mask = game.cursor_mask
    save_session(session)
    assert restore_state(flash.image) == describe_state(session)


def test_a_distrusted_game_is_dropped_and_the_rest_is_kept():
    flash = Flash()
    session = start_long_game(CLASSIC, flash)
    win_game(session)
    cycle_option(session, BRIGHTNESS)
    session.start_game(MEDIUM)
    expected = describe_state(session)
    play_at(session, REVEAL, (3, 3))
    assert describe_state(open_session(flash, include_game=False)) == expected


def test_whatever_moves_a_log_holds_it_gives_a_game_that_can_be_played():
    rng = random.Random(6)
    flash = Flash()
    size = start_long_game(CLASSIC, flash).store.log_size
    resumed_count = 0
    for _ in range(1000):
        moves = b"".join(encode_move(rng.randrange(15), rng.randrange(80)) for _ in range(5))
        game = open_session(Flash((flash.image[:size] + moves).ljust(SIZE, b"\xff"))).game
        board = game.board
        assert game.cursor_mask & game.grid.full_mask
        assert board.mines == (game.params.mine_count if board.revealed_mask else 0)
        assert not board.revealed_mask & (board.mine_mask | board.flag_mask | game.fatal_mask)
        assert not (board.mine_mask | board.revealed_mask | board.flag_mask) & ~game.grid.full_mask
        resumed_count += bool(board.revealed_mask)
    assert 200 < resumed_count < 1000


# Through the pins


def get_session(rig):
    return rig.globals["session"]


def join_with_bot(rig, params):
    rig.run_for(500)
    game = get_session(rig).game
    bot = Bot(InputDriver(rig))
    bot.join_game(params.name, (game.row, game.col))
    return bot


@each_level
def test_power_on_returns_to_the_last_move_whatever_byte_the_cut_came_at(params):
    flash = Flash()
    session = start_long_game(params, flash)
    play_at(session, TOGGLE_FLAG, find_unflagged_mines(session)[0])
    flagged = session.game.board
    for programmed in range(100):
        with VirtualRig(nvm=flash.image) as rig:
            rig.run_for(500)
            rig.flash.cut_power_after(programmed)
            InputDriver(rig).tap_button(B_PIN)
            survived = rig.is_powered
            rig.flash.bytes_until_cut = None
            rig.power_cycle()
            rig.run_for(500)
            assert get_session(rig).game.board == flagged.copy_with_masks(
                flagged.revealed_mask, 0 if survived else flagged.flag_mask
            )
            assert rig.flash.erases == 0
        if survived:
            break
    assert programmed == 4


@pytest.mark.parametrize("params", [CLASSIC, EASY], ids=["classic", "easy"])
def test_a_game_is_won_with_a_power_cut_after_every_move(params):
    flash = Flash()
    start_long_game(params, flash)
    with VirtualRig(nvm=flash.image) as rig:
        bot = join_with_bot(rig, params)
        cuts = 0
        while bot.is_won is None:
            saved = restore_state(rig.nvm)
            rig.power_cycle()
            cuts += 1
            rig.run_for(500)
            ignored = {"tenths": 0}
            assert (
                describe_state(get_session(rig), rig.globals["store"]) | ignored == saved | ignored
            )
            board = get_session(rig).game.board
            while bot.is_won is None and get_session(rig).game.board is board:
                bot.play_move()
            assert restore_state(rig.nvm)["revealed"] == get_session(rig).game.board.revealed_mask
        assert bot.is_won
        assert cuts >= 2


def test_a_power_cut_at_the_first_sign_of_a_loss_does_not_undo_it():
    flash = Flash()
    session = start_long_game(CLASSIC, flash)
    session.game.row, session.game.col = find_unflagged_mines(session)[0]
    save_session(session)
    with VirtualRig(nvm=flash.image) as rig:
        rig.run_for(500)
        images = []

        def on_output(time, output):
            if get_session(rig).game.fatal_mask:
                images.append(rig.nvm)

        rig.on_frame.append(on_output)
        rig.on_tone.append(on_output)
        InputDriver(rig).tap_button(A_PIN)
    with VirtualRig(nvm=images[0]) as rig:
        rig.run_for(500)
        assert rig.get_view_state().screen_id == "loss"


def test_the_clock_is_saved_when_the_panel_goes_dark():
    flash = Flash()
    start_long_game(CLASSIC, flash)
    with VirtualRig(nvm=flash.image) as rig:
        rig.run_for(1000)
        rig.stall_program(SLEEP_TIMEOUT_MS)
        rig.run_for(SLEEP_TIMEOUT_MS + 60_000)
        assert 0 <= restore_state(rig.nvm)["tenths"] // 10 - SLEEP_TIMEOUT_MS // 1000 <= 2


@pytest.mark.parametrize("image", [None, FOREIGN["random"]], ids=["no nvm", "random nvm"])
def test_a_game_is_won_on_a_board_with(image):
    with VirtualRig({"MINESWEEPER_SEED": 1}, nvm=image) as rig:
        bot = Bot(InputDriver(rig))
        bot.start_game("classic")
        assert bot.play_to_end()
        rig.power_cycle()
        rig.run_for(500)
        assert get_session(rig).game.is_won == (image is not None)
        assert b"Traceback" not in rig.receive_bytes()


def test_the_handheld_compacts_for_a_new_game_and_can_still_replay_the_last():
    flash = Flash()
    session = start_long_game(HARD, flash)
    with Handheld(nvm=fill_log(session, flash, free_size=1000)) as handheld:
        handheld.stall_program(30_000)
        handheld.run_for(31_000)
        handheld.type_line("new hard")
        assert handheld.flash.erases == 1
        handheld.type_line("replay 1")
        assert "1. 0:00.1 reveal 4 4" in handheld.read_output()
