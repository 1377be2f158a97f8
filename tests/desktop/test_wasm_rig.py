"""The virtual board inside MicroPython behaves as it does inside CPython."""

import pytest

from minesweeper_desktop.rigs.virtual_rig import VirtualRig
from support.wasm_rig import FirmwareError, WasmRig

EVERY_PART = """
from __future__ import annotations
import analogio, binascii, board, gc, keypad, microcontroller, neopixel, os, pwmio, random
import time, traceback, usb_cdc
from adafruit_debouncer import Debouncer
from adafruit_ticks import ticks_ms
from hardware.panel import Panel
from micropython import const

SIZE = const(64)
console, nvm = usb_cdc.console, microcontroller.nvm
console.timeout = console.write_timeout = 0
pin = getattr(board, os.getenv("MINESWEEPER_PANEL_PIN"))
pixels = Panel(pin, SIZE, auto_write=False, pixel_order="GRBW", brightness=0.5)
keys = keypad.Keys([board.GP14], value_when_pressed=False, interval=0.005)
stick = analogio.AnalogIn(board.A0)
pushed = Debouncer(lambda: stick.value > 50000)
piezo = pwmio.PWMOut(board.GP18, variable_frequency=True)
event, buffer = keypad.Event(), bytearray(16)
gc.collect()
print(pin, isinstance(pin, microcontroller.Pin), "GP0" in dir(board), random.randrange(1))
try:
    analogio.AnalogIn(pin)
except ValueError as error:
    print(traceback.format_exception(error)[0].splitlines()[-1])

try:
    while True:
        pushed.update()
        if pushed.rose:
            pixels[:] = [stick.value * index for index in range(SIZE)]
            pixels.show()
        while keys.events.get_into(event):
            print(event.pressed, event.timestamp, ticks_ms(), keys.events.overflowed, nvm[:4])
            nvm[:4] = binascii.crc32(bytes([event.pressed])).to_bytes(4, "little")
            piezo.frequency, piezo.duty_cycle = 440, 0x8000 * event.pressed
        if console.in_waiting:
            console.write(buffer[: console.readinto(buffer)])
        time.sleep(0.001)
finally:
    pixels.deinit()
"""

PANEL = """
import neopixel

class Panel(neopixel.NeoPixel):
    def _transmit(self, buffer):
        super()._transmit(buffer[4:])
"""


def exercise_board(rig):
    steps = [
        lambda: rig.run_for(2900),
        lambda: rig.set_switch("GP14", True),
        lambda: rig.set_analog("GP26", 60000),
        lambda: rig.set_switch("GP14", False),
        lambda: rig.send_bytes("héllo ".encode() * 50),
        lambda: rig.send_bytes(b"\x03"),
        lambda: None,
    ]
    states = []
    with rig:
        for step in steps:
            step()
            rig.run_for(100)
            states.append(
                (rig.now_ms, rig.leds, rig.nvm, rig.tone, rig.receive_bytes(), rig.is_running)
            )
    return states


def test_both_rigs_agree_on_every_part_of_the_board(tmp_path):
    (tmp_path / "hardware").mkdir()
    (tmp_path / "hardware/__init__.py").write_text("")
    (tmp_path / "hardware/panel.py").write_text(PANEL)
    (tmp_path / "code.py").write_text(EVERY_PART)
    settings = {"MINESWEEPER_PANEL_PIN": "GP3"}
    states = exercise_board(WasmRig(settings, firmware=tmp_path))
    assert states == exercise_board(VirtualRig(settings, firmware=tmp_path))
    assert states[0][4] == b"board.GP3 True True 0\r\nValueError: GP3 in use\r\n"
    assert all(len(set(output)) > 1 for output in zip(*states, strict=True))


@pytest.mark.parametrize(
    ("program", "message"),
    [
        ("import functools", "no module named 'functools'"),
        ("\nnumbers = [*range(3)]", "line 2"),
    ],
)
def test_what_circuitpython_lacks_fails_with_its_traceback(tmp_path, program, message):
    (tmp_path / "code.py").write_text(program)
    with WasmRig(firmware=tmp_path) as rig:
        with pytest.raises(FirmwareError, match=message):
            rig.run_for(1)
        assert not rig.is_running
