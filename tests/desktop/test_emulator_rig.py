"""The emulated Pico as a rig, with a probe in place of the game."""

import pytest

from minesweeper_desktop.rigs.emulator import (
    PICO_W_FREE_HEAP_BYTES,
    EmulatedPico,
    ImageError,
    create_drive,
    heap,
)
from minesweeper_desktop.rigs.protocol import wait_for_output

PROBE = """
import os, time
import analogio, board, keypad, microcontroller, neopixel, usb_cdc

pixels = neopixel.NeoPixel(board.GP16, 2, auto_write=False)
keys = keypad.Keys([board.GP14], value_when_pressed=False, interval=0.002)
stick = analogio.AnalogIn(board.GP26)
nvm = microcontroller.nvm
nvm[0] += 1
pixels[:] = [0x102030, 0xFF00AA]
pixels.show()
while not keys.events.get():
    time.sleep(0.01)
typed = usb_cdc.console.read(600)
print(os.getenv("MINESWEEPER_STICK"), stick.value >> 8, sum(typed), os.urandom(8).hex(), "end")
time.sleep(60)
"""


def test_pins_leds_flash_and_serial_across_a_power_cycle(uf2, tmp_path):
    drive = create_drive(tmp_path, {"MINESWEEPER_STICK": "switch"})
    (drive / "code.py").write_text(PROBE)
    pico = EmulatedPico(uf2, drive, nvm=bytes([7]) * 4096)
    frames = []
    pico.on_frame.append(lambda time, frame: frames.append((time, frame)))

    def read_output_through(text):
        return wait_for_output(pico, lambda output: text in output, 1000)

    def boot_and_report():
        pico.run_until(lambda: pico.leds, 5000)
        assert pico.code_start_ms < frames[-1][0] <= pico.now_ms
        assert pico.leds == frames[-1][1] == bytes.fromhex("201030 00ffaa")
        pico.send_bytes(b"ab" * 300)
        pico.set_switch("GP14", True)
        return read_output_through(b" end").rpartition(b" end")[0].split()[-4:]

    stick_type, stick, typed, noise = boot_and_report()
    assert stick_type.endswith(b"switch")
    assert (int(stick), int(typed)) == (0x80, sum(b"ab" * 300))

    pico.set_switch("GP14", False)
    pico.set_analog("GP26", 0xC000)
    pico.power_cycle()
    _, stick, _, second_noise = boot_and_report()
    assert int(stick) == 0xC0
    assert second_noise != noise
    assert pico.nvm == bytes([9]) + bytes([7]) * 4095

    start = pico.now_ms
    pico.run_for(12.5)
    assert pico.now_ms - start == pytest.approx(12.5, abs=0.001)
    pico.send_bytes(b"\x03")
    assert b"KeyboardInterrupt" in read_output_through(b"Code done running")


def test_the_heap_can_be_cut_to_that_of_a_pico_w(uf2, tmp_path):
    drive = create_drive(tmp_path)
    (drive / "code.py").write_text(
        "import gc, time\ntime.sleep(1)\nprint('', gc.mem_free(), 'end')"
    )
    pico = EmulatedPico(uf2, drive, free_heap_bytes=PICO_W_FREE_HEAP_BYTES)
    free_bytes = int(
        wait_for_output(pico, lambda output: b" end" in output, 5000)
        .partition(b" end")[0]
        .split()[-1]
    )
    assert PICO_W_FREE_HEAP_BYTES - 5000 < free_bytes <= PICO_W_FREE_HEAP_BYTES


def test_an_image_with_too_much_free_ram_is_refused(uf2, tmp_path, monkeypatch):
    # A trimmed image frees about 33 KB, which is the same as lowering the limit by that much.
    monkeypatch.setattr(heap, "MAX_POOL_BYTES", heap.MAX_POOL_BYTES - 33_000)
    with pytest.raises(ImageError, match="default modules"):
        EmulatedPico(uf2, create_drive(tmp_path)).run_for(1000)
