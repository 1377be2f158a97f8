"""The sounds, as heard on the piezo's pin."""

from itertools import pairwise

import pytest

from minesweeper_desktop.rigs.input_driver import A_PIN, B_PIN, CLICK_PIN, InputDriver
from support.handheld import RIGHT, Handheld, capture_opening


def record_tune(handheld, action):
    """The last tune that the action brings, as (hertz, milliseconds)."""
    changes = []
    handheld.on_tone.append(lambda now, hertz: changes.append((now, hertz)))
    action(handheld)
    handheld.run_for(1000)
    handheld.on_tone.pop()
    assert not handheld.tone
    tune, starts_tune = [], True
    for (start, hertz), (end, _) in pairwise(changes):
        if hertz:
            tune = [*([] if starts_tune else tune), (hertz, end - start)]
        starts_tune = not hertz
    return tune


def press_b(handheld):
    InputDriver(handheld).tap_button(B_PIN)


def press_a(handheld):
    InputDriver(handheld).tap_button(A_PIN)


def record_all_tunes(handheld):
    tunes = {"flag": record_tune(handheld, press_b), "refusal": record_tune(handheld, press_a)}
    InputDriver(handheld).push_stick(*RIGHT)
    tunes["reveal"] = record_tune(handheld, Handheld.reveal_first_cell)
    tunes["loss"] = record_tune(handheld, Handheld.lose_game)
    handheld.send_bytes(b"new classic\r")
    handheld.run_for(300)
    handheld.reveal_first_cell()
    tunes["win"] = record_tune(handheld, Handheld.win_game)
    return tunes


def toggle_sound(handheld):
    handheld.open_page("Sound")
    InputDriver(handheld).tap_button(A_PIN)
    state = handheld.text
    InputDriver(handheld).tap_button(CLICK_PIN)
    return state


def test_each_event_has_a_short_tune_of_its_own():
    with Handheld() as handheld:
        tunes = record_all_tunes(handheld)
    pitches = {event: tuple(hertz for hertz, _ in tune) for event, tune in tunes.items()}
    assert len(set(pitches.values())) == 5
    assert pitches["win"][0] < pitches["win"][-1]
    assert pitches["loss"][0] > pitches["loss"][-1]
    for event, tune in tunes.items():
        assert 15 < sum(length for _, length in tune) < (700 if event in ("win", "loss") else 100)


def test_a_slow_move_does_not_cut_its_tune_short():
    # The first save into flash that is not blank waits for an erase.
    with Handheld(nvm=bytes(4096)) as handheld:
        handheld.type_line("quit")
        handheld.globals["runtime"]._interface.close_menus()
        assert min(length for _, length in record_tune(handheld, press_b)) >= 20
        assert handheld.flash.erases == 1


def test_frames_and_input_go_on_during_a_tune():
    with Handheld() as handheld:
        InputDriver(handheld, pause_ms=0).tap_button(B_PIN)
        InputDriver(handheld, pause_ms=0).push_stick(*RIGHT)
        assert handheld.game.col == 4
        handheld.reveal_first_cell()
        handheld.lose_game()
        frames = handheld.record_frames()
        handheld.run_for(200)
        assert handheld.tone
        assert len(frames) >= 6


def test_mute_silences_everything_and_outlasts_a_power_cut():
    with Handheld() as handheld:
        assert toggle_sound(handheld) == "Sound: off"
        handheld.power_cycle()
        handheld.run_for(400)
        tones = []
        handheld.on_tone.append(lambda now, hertz: tones.append(hertz))
        record_all_tunes(handheld)
        assert tones == []
        handheld.send_bytes(b"new classic\r")
        handheld.run_for(300)
        assert toggle_sound(handheld) == "Sound: on"
        assert record_tune(handheld, press_b)


@pytest.mark.parametrize("muted", [False, True])
def test_the_self_test_beeps_unless_muted(muted):
    def run_self_test(handheld):
        handheld.open_page("Self-test")
        for _ in range(6):
            InputDriver(handheld, pause_ms=600).tap_button(A_PIN)

    with Handheld() as handheld:
        if muted:
            toggle_sound(handheld)
        assert bool(record_tune(handheld, run_self_test)) != muted


@pytest.mark.parametrize("pin", ["none", ""])
def test_without_a_piezo_the_game_is_the_same_and_its_pin_is_free(pin):
    with Handheld(piezo_pin=pin) as handheld:
        assert record_tune(handheld, press_b) == []
    assert capture_opening(piezo_pin=pin, panel_pin="GP18") == capture_opening()
