"""Statistics and replays, which are read from the log."""

import tracemalloc
from random import Random

import pytest

from minesweeper.game.move import REVEAL, UNDO, Move
from minesweeper.game.params import PRESETS, GameParams
from minesweeper.game.records import get_record_key
from minesweeper.game.statistics import MAX_CUSTOM_LEVELS
from minesweeper.storage.store import Store
from minesweeper_desktop.virtual.flash import Flash, apply_partial_write
from support.saves import History, start_long_game
from support.sessions import (
    find_unflagged_mines,
    open_session,
    play_at,
    play_logically,
    play_moves,
    save_session,
    win_game,
)

CLASSIC, _, MEDIUM, HARD, _ = PRESETS


def read_counts(image):
    return {
        level.params: (level.game_count, level.win_count, level.streak, level.longest_streak)
        for level in open_session(Flash(image)).store.read_statistics()
    }


@pytest.mark.parametrize("erases_on_write", [False, True])
def test_they_match_a_tally_across_compactions_and_restarts(erases_on_write):
    rng = Random(1)
    flash = Flash(erases_on_write=erases_on_write)
    session = open_session(flash)
    results, times = {}, {}
    for index in range(120):
        params = rng.choice((CLASSIC, MEDIUM, GameParams(9, 5, 8)))
        session.start_game(params)
        play_at(session, REVEAL, (2, 2))
        ending = rng.choice(("win", "win", "win", "loss", "undo", "abandon"))
        if session.game.is_won:
            ending = "opening"
        elif ending in ("loss", "undo"):
            play_at(session, REVEAL, find_unflagged_mines(session)[0])
        if ending == "undo":
            play_moves(session, Move(UNDO))
        if ending in ("win", "undo"):
            win_game(session)
        if ending == "win":
            times.setdefault(params, []).append(session.game.elapsed_tenths)
        results[params] = results.get(params, "") + "LW"[ending in ("win", "opening")]
        if ending == "win" and index % 3 == 0:
            session = open_session(flash, seed=index)
    session.start_game(CLASSIC)
    save_session(session)
    assert flash.erases > 3
    assert read_counts(flash.image) == {
        params: (
            len(text),
            text.count("W"),
            len(text.split("L")[-1]),
            max(map(len, text.split("L"))),
        )
        for params, text in results.items()
    }
    for level in open_session(flash).store.read_statistics():
        tenths = times[level.params]
        assert level.mean_tenths == pytest.approx(sum(tenths) / len(tenths), abs=0.5)
        assert level.best_times == [(0, min(tenths))]


def test_no_power_cut_counts_a_game_twice():
    history = History()
    history.session.start_game(CLASSIC)
    win_game(history.session)
    image, write, _, _ = list(history.iterate_writes())[-1]
    for byte_count in range(write.length + 1):
        flash = Flash(apply_partial_write(image, write, byte_count))
        win_game(open_session(flash))
        assert read_counts(flash.image)[CLASSIC][0] <= 1
    assert read_counts(flash.image) == {CLASSIC: (1, 1, 1, 1)}


def test_the_fullest_profile_leaves_room_for_the_largest_game():
    flash = Flash()
    session = open_session(flash)
    for params in [*PRESETS, CLASSIC, *(GameParams(width, 8, 10) for width in range(9, 25))]:
        session.start_game(params)
        win_game(session)
    best_times = session.store.records.best_times
    while len(best_times) < 63:
        best_times[get_record_key(GameParams(5, 5, len(best_times)), 0)] = 5
    session.start_game(GameParams(30, 24, 140))
    win_game(session)
    restored = open_session(flash)
    assert restored.game.is_won and restored.game.move_count == session.game.move_count
    assert restored.store.records.best_times == best_times and len(best_times) == 63
    played = {params: counts for params, counts in read_counts(flash.image).items() if counts[0]}
    assert len(played) == len(PRESETS) + MAX_CUSTOM_LEVELS and played[CLASSIC][0] == 2


def test_the_last_game_replays_whole_until_the_next_has_a_reveal():
    flash = Flash()
    session = open_session(flash)
    session.start_game(HARD)
    for seed in range(4):
        game = session.game
        positions = [
            (game.board, game.elapsed_tenths) for _ in play_logically(session, Random(seed))
        ]
        session.start_game(HARD)
        replay = session.store.open_replay()
        assert replay.step_count == len(positions)
        for index in (len(positions), 1, 50, 49):
            replay.seek_step(index)
            assert (replay.game.board, replay.game.elapsed_tenths) == positions[index - 1]
    assert flash.erases


def test_a_snapshot_keeps_the_first_cell_and_the_move_count():
    flash = Flash()
    session = start_long_game(MEDIUM, flash)
    save_session(session)
    game = open_session(flash).game
    assert (game.first_cell, game.move_count) == ((3, 3), 1)


def test_a_log_of_many_records_is_read_and_compacted_in_little_memory():
    image = Flash()
    session = open_session(image)
    while session.store.log_size < 3500:
        session.start_game(CLASSIC)
    flash = bytearray(image.image)
    Store(bytearray(flash)).open_session(None).start_game(HARD)  # Loads the lazy modules.
    tracemalloc.start()
    try:
        Store(flash).open_session(None).start_game(HARD)
        _, peak_bytes = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert flash.count(0xFF) > 3500 and peak_bytes < 16_000
