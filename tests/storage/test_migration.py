"""Saves of released versions open whole, and those of format 1 (42ee448) migrate safely."""

import json
from pathlib import Path

import pytest

from minesweeper.game.known_boards import retry_game
from minesweeper.game.options import BRIGHTNESS, SOUND, create_default_values
from minesweeper_desktop.rigs.input_driver import A_PIN
from minesweeper_desktop.virtual.flash import SIZE, Flash, apply_partial_write
from support.handheld import Handheld
from support.positions import board_to_rows, mask_to_cells
from support.saves import History, restore_state
from support.sessions import cycle_option, describe_state, open_session, play_moves, win_game

FIXTURES = Path(__file__).parents[1] / "fixtures"
SAVES = list(map(json.loads, (FIXTURES / "format1_saves.jsonl").read_text().splitlines()))
_LOST = json.loads((FIXTURES / "format1.json").read_text())
SAVES.append(
    _LOST
    | {
        "name": "lost",
        "fatal": [_LOST["fatal"]],
        "nvm": (FIXTURES / "format1.nvm").read_bytes().hex(),
    }
)

each_save = pytest.mark.parametrize("save", SAVES, ids=lambda save: save["name"])


def get_image(save):
    return bytes.fromhex(save["nvm"]).ljust(SIZE, b"\xff")


@each_save
def test_it_opens_whole(save):
    session = open_session(Flash(get_image(save)))
    state, game = describe_state(session), session.game
    assert board_to_rows(game.board) == save["rows"]
    assert list(map(list, mask_to_cells(game.board, game.fatal_mask))) == save["fatal"]
    assert [state[key] for key in ("level", "cursor", "options")] == [
        save["level"],
        save["cursor"],
        save["options"] + list(create_default_values()[5:]),
    ]
    assert (state["tenths"], state["marks"]) == (10 * save["seconds"], save["marks"] & 7)
    assert state["best"] == [[10 * seconds for seconds in times] for times in save["best"]]


@each_save
def test_a_cut_at_any_byte_of_the_migration_loses_nothing(save):
    history = History(get_image(save), can_erase=lambda is_urgent: False)
    before = describe_state(history.session)
    cycle_option(history.session, BRIGHTNESS)
    after = describe_state(history.session)
    assert history.flash.erases == 0
    assert bool(history.flash.writes) == (save["name"] != "full log")
    for image, write, _, _ in history.iterate_writes():
        for programmed in range(write.length + 1):
            flash = Flash(apply_partial_write(image, write, programmed))
            session = open_session(flash)
            assert describe_state(session) in (before, after), programmed
            cycle_option(session, SOUND)
            assert restore_state(flash.image) == describe_state(session)


@each_save
def test_it_is_still_whole_after_the_first_compaction(save):
    flash = Flash(get_image(save))
    session = open_session(flash)
    before = describe_state(session)
    while not flash.erases:
        for _ in range(2):
            cycle_option(session, SOUND)
    assert flash.image.startswith(b"MSW\x02")
    assert restore_state(flash.image) == before


def test_a_full_log_migrates_only_once_the_hold_up_is_charged():
    (save,) = [save for save in SAVES if save["name"] == "full log"]
    with Handheld(nvm=get_image(save)) as handheld:
        handheld.choose_page("Sound")
        assert handheld.nvm == get_image(save)
        handheld.run_for(15_000)
        handheld.set_switch(A_PIN, True)
        handheld.run_for(20)
        assert handheld.flash.erases == 1
        handheld.cut_supply()
        assert handheld.nvm.startswith(b"MSW\x02")
        assert restore_state(handheld.nvm)["best"][0][0] == 10 * save["best"][0][0]


@pytest.mark.parametrize(
    "save",
    list(map(json.loads, (FIXTURES / "format2_saves.jsonl").read_text().splitlines())),
    ids=lambda save: save["name"],
)
def test_a_save_of_release_1_1_opens_whole_and_its_board_can_be_retried(save):
    session = open_session(Flash(get_image(save)))
    options = save["state"]["options"] + list(create_default_values()[5:])
    assert describe_state(session) == save["state"] | {"options": options}
    mine_mask = session.game.board.mine_mask
    retry_game(session)
    play_moves(session)
    win_game(session)
    assert session.game.board.mine_mask == mine_mask
