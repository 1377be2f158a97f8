"""The virtual board, as seen by small programs that run on it."""

import os
import sys
import time
from textwrap import dedent

import pytest

import minesweeper
from minesweeper_desktop.rigs.virtual_rig import VirtualRig
from minesweeper_desktop.virtual.flash import BLANK, apply_partial_write
from minesweeper_desktop.virtual.settings import read_setting

IMPORTS = """
import analogio, board, keypad, microcontroller, neopixel, os, pwmio, supervisor, time, usb_cdc
console, nvm = usb_cdc.console, microcontroller.nvm
"""

KEY_LOGGER = """
keys = keypad.Keys((board.GP14, board.GP15), value_when_pressed=False, interval=0.005, max_events=4)
{setup}
event, seen, times = keypad.Event(), [], []
while True:
    overflowed = keys.events.overflowed
    while keys.events.get_into(event):
        seen.append((event.key_number, event.pressed))
        times.append(event.timestamp)
    time.sleep(0.001)
"""


@pytest.fixture
def boot(tmp_path):
    rigs = []

    def boot(program, *arguments, **options):
        (tmp_path / "code.py").write_text(IMPORTS + dedent(program), encoding="utf-8")
        rigs.append(VirtualRig(*arguments, firmware=tmp_path, **options))
        return rigs[-1]

    yield boot
    for rig in rigs:
        rig.close()


def tap_button(rig, pin, duration_ms=10):
    for closed in (True, False):
        rig.set_switch(pin, closed)
        rig.run_for(duration_ms)


def test_time_passes_only_inside_run(boot):
    rig = boot("""
        passes = 0
        while True:
            time.sleep(0.0096)
            passes += 1
    """)
    assert "passes" not in rig.globals
    rig.run_for(99.5)
    assert (rig.now_ms, rig.globals["passes"]) == (99.5, 9)
    rig.run_for(0.5)
    assert (rig.now_ms, rig.globals["passes"]) == (100, 10)


def test_a_loop_that_watches_the_clock_finishes_across_the_wrap(boot):
    program = """
        from adafruit_ticks import ticks_diff, ticks_ms
        start, steps = ticks_ms(), 0
        while ticks_diff(ticks_ms(), start) < 10:
            steps += 1
        end = ticks_ms()
    """
    rig = boot(program, ticks_start=2**29 - 4)
    rig.run_for(20)
    assert (rig.globals["steps"], rig.globals["end"]) == (98, 6)
    assert (rig.is_running, rig.now_ms) == (False, 20)


def test_rigs_share_the_core_and_nothing_else(boot, tmp_path):
    (tmp_path / "hardware").mkdir()
    (tmp_path / "hardware/__init__.py").write_text("")
    (tmp_path / "hardware/names.py").write_text("import os\nNAME = os.getenv('NAME')")
    (tmp_path / "hardware/greeter.py").write_text("from .names import NAME\nprint(NAME)")
    program = """
        import adafruit_debouncer, minesweeper
        from hardware import greeter
        import hardware.names
        name = hardware.names.NAME
        stick = analogio.AnalogIn(board.A0)
        time.sleep(1)
    """
    rigs = [boot(program, {"NAME": name}) for name in ("one", "two")]
    for rig in rigs:
        rig.run_for(1)
    assert [rig.receive_bytes() for rig in rigs] == [b"one\r\n", b"two\r\n"]
    assert [rig.globals["name"] for rig in rigs] == ["one", "two"]
    assert rigs[0].globals["minesweeper"] is minesweeper
    assert (sys.modules["os"], sys.modules["time"]) == (os, time)
    assert not {"board", "neopixel", "adafruit_blinka", "adafruit_ticks"} & set(sys.modules)


@pytest.mark.parametrize(
    ("program", "error", "message"),
    [
        ("import typing", ImportError, "no module named 'typing'"),
        ("import busio", ImportError, "no module named 'busio'"),
        ("board.GP29", AttributeError, "GP29"),
        ("analogio.AnalogIn(board.GP5)", ValueError, "Invalid pin"),
        ("analogio.AnalogIn(board.board_id)", TypeError, "type Pin, not str"),
        ("analogio.AnalogIn(board.A0); pwmio.PWMOut(board.GP26)", ValueError, "GP26_A0 in use"),
        ("a = analogio.AnalogIn(board.A0); a.deinit(); a.value", ValueError, "deinitialized"),
        ("keypad.Keys([board.GP1] * 2, value_when_pressed=False)", TypeError, "duplicate pins"),
        ("pwmio.PWMOut(board.GP1).frequency = 440", AttributeError, "variable_frequency"),
        ("pwmio.PWMOut(board.GP1, frequency=0)", ValueError, "Invalid frequency"),
        ("neopixel.NeoPixel(board.GP1, 2)[:] = [0]", ValueError, "expected 2, got 1"),
        ("neopixel.NeoPixel(board.GP1, 2, pixel_order='RRB')", ValueError, "Invalid byteorder"),
        ("nvm[4095:4097] = b'ab'", ValueError, "different lengths"),
        ("nvm[0:1] = [1]", NotImplementedError, "array/bytes required"),
        ("nvm[4096] = 1", IndexError, "out of range"),
        ("bytes(nvm)", TypeError, "bytes"),
        ("time.sleep(-1)", ValueError, "seconds must be >= 0"),
    ],
)
def test_misuse_raises_as_on_the_board(boot, program, error, message):
    rig = boot(program)
    with pytest.raises(error, match=message):
        rig.run_for(10)
    assert not rig.is_running


def test_deinit_frees_a_pin(boot):
    rig = boot("""
        neopixel.NeoPixel(board.A1, 1).deinit()
        keypad.Keys([board.A1], value_when_pressed=False).deinit()
        pwmio.PWMOut(board.A1).deinit()
        value = analogio.AnalogIn(board.A1).value
    """)
    rig.run_for(10)
    assert rig.globals["value"] == 0x8008


@pytest.mark.parametrize(("voltage", "value"), [(15, 0), (0x123F, 0x1231), (0xFFF0, 0xFFFF)])
def test_the_adc_has_twelve_bits(boot, voltage, value):
    rig = boot("value = analogio.AnalogIn(board.A0).value")
    rig.set_analog("GP26", voltage)
    rig.run_for(1)
    assert rig.globals["value"] == value


def test_keypad_sees_a_tap_while_the_program_is_stalled(boot):
    rig = boot(KEY_LOGGER.format(setup=""), ticks_start=0)
    rig.run_for(100)
    rig.stall_program(200)
    tap_button(rig, "GP15", 40)
    assert rig.globals["seen"] == []
    rig.run_for(120)
    assert rig.globals["seen"] == [(1, True), (1, False)]
    assert rig.globals["times"] == [102, 141]  # The next multiples of 5/1024 s.


def test_keypad_misses_a_bounce_between_scans(boot):
    rig = boot(KEY_LOGGER.format(setup=""))
    rig.run_for(6)
    tap_button(rig, "GP14", 1)
    rig.run_for(50)
    assert rig.globals["seen"] == []


def test_a_full_queue_drops_the_newest_events(boot):
    rig = boot(KEY_LOGGER.format(setup=""))
    rig.run_for(10)
    rig.stall_program(100)
    for pin in ("GP14", "GP14", "GP15"):
        tap_button(rig, pin)
    rig.run_for(100)
    assert rig.globals["seen"] == [(0, True), (0, False)] * 2
    assert rig.globals["overflowed"]


@pytest.mark.parametrize(("setup", "seen"), [("", []), ("keys.reset()", [(0, True)])])
def test_a_key_held_at_boot_shows_only_after_reset(boot, setup, seen):
    rig = boot(KEY_LOGGER.format(setup=setup))
    rig.set_switch("GP14", True)
    rig.run_for(50)
    assert rig.globals["seen"] == seen


def test_keypad_does_not_scan_during_an_erase(boot):
    rig = boot(KEY_LOGGER.format(setup="nvm[0] = 1"), nvm=bytes(4096))
    rig.run_for(2)
    tap_button(rig, "GP14", 20)
    tap_button(rig, "GP15", 20)
    assert rig.globals["seen"] == [(1, True), (1, False)]


@pytest.mark.parametrize(
    ("options", "frame"),
    [
        ("pixel_order='GRB'", "201030 404040"),
        ("pixel_order='RGBW'", "10203000 00000040"),
        ("pixel_order='RGB', brightness=0.05", "000102 030303"),
    ],
)
def test_pixels_reach_the_wire(boot, options, frame):
    rig = boot(f"""
        pixels = neopixel.NeoPixel(board.GP16, 2, auto_write=False, {options})
        pixels[:] = [0x102030, (64, 64, 64)]
        pixels.show()
        first = pixels[0][:3]
    """)
    assert rig.leds == b""
    rig.run_for(5)
    assert (rig.leds, rig.led_pin) == (bytes.fromhex(frame), "GP16")
    assert rig.globals["first"] == (16, 32, 48)


def test_a_subclass_transmits_and_frames_take_their_wire_time(boot):
    rig = boot("""
        class Halved(neopixel.NeoPixel):
            def _transmit(self, buffer):
                super()._transmit(bytes(level // 2 for level in buffer))
        pixels = Halved(board.GP16, 64)
        pixels.fill(0x080808)
        pixels.deinit()
    """)
    frames = []
    rig.on_frame.append(lambda *frame: frames.append(frame))
    rig.run_for(20)
    assert frames == [(1.92, b"\x04" * 192), (5.34, bytes(192)), (8.76, bytes(192))]


def test_firmware_cannot_catch_a_listeners_exception(boot):
    rig = boot("""
        try:
            neopixel.NeoPixel(board.GP16, 1).show()
        except Exception:
            pass
    """)
    rig.on_frame.append(lambda now, frame: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        rig.run_for(5)


def test_the_piezo_sounds_until_the_program_ends(boot):
    rig = boot("""
        piezo = pwmio.PWMOut(board.GP18, variable_frequency=True)
        piezo.frequency = 440
        piezo.duty_cycle = 0x8000
        time.sleep(0.01)
        piezo.frequency = 880
        time.sleep(0.01)
    """)
    tones = []
    rig.on_tone.append(lambda *tone: tones.append(tone))
    rig.run_for(5)
    assert rig.tone == 440
    rig.run_for(50)
    assert tones == [(0, 440), (10, 880), (20, 0)]


WRITER = """
nvm[10:13] = b"abc"
nvm[13] = ord("d")
nvm[11:13] = b"XY"
"""


def test_only_overwriting_erases(boot):
    rig = boot(WRITER)
    changes = []
    rig.on_nvm.append(lambda now, image: changes.append((now, image[10:14])))
    rig.run_for(100)
    assert changes == [(0.4, b"abc\xff"), (0.8, b"abcd"), (45.8, b"aXYd")]
    log = [(write.offset, write.data, write.erased) for write in rig.flash.writes]
    assert log == [(10, b"abc", False), (13, b"d", False), (11, b"XY", True)]
    assert rig.flash.erases == 1


@pytest.mark.parametrize(
    ("programmed", "left"), [(0, b""), (2, b"ab"), (3, b"abc"), (4, b""), (4 + 12, b"aX")]
)
def test_a_power_cut_tears_a_write(boot, programmed, left):
    rig = boot(WRITER)
    rig.flash.cut_power_after(programmed)
    rig.run_for(100)
    assert not rig.is_powered
    assert rig.nvm == BLANK[:10] + left + BLANK[10 + len(left) :]
    image = BLANK
    for write in rig.flash.writes:
        image = apply_partial_write(image, write, min(programmed, write.length))
        programmed -= write.length
    assert image == rig.nvm


def test_a_power_cut_during_an_erase_loses_the_sector(boot):
    rig = boot(WRITER)
    rig.run_for(20)
    rig.power_cycle()
    assert rig.nvm == BLANK


def test_a_board_may_have_no_nvm(boot):
    rig = boot("", nvm=None)
    rig.run_for(1)
    assert (rig.globals["nvm"], rig.nvm) == (None, b"")


@pytest.mark.parametrize(
    "clean_up",
    ["nvm[0] = 9", "print('bye')", "pixels.fill(1)", "piezo.duty_cycle = 9", "1 / 0"],
)
def test_a_power_cut_runs_no_clean_up(boot, clean_up):
    rig = boot(f"""
        pixels, piezo = neopixel.NeoPixel(board.GP16, 1), pwmio.PWMOut(board.GP18)
        saved, stick = nvm[0], analogio.AnalogIn(board.A0).value
        nvm[0] = 1
        try:
            time.sleep(1)
        finally:
            {clean_up}
    """)
    rig.run_for(10)
    rig.set_analog("GP26", 0)
    heard = []
    for listeners in (rig.on_frame, rig.on_tone, rig.on_nvm):
        listeners.append(lambda *report: heard.append(report))
    rig.power_cycle()
    assert (heard, rig.receive_bytes(), rig.now_ms) == ([], b"", 0)
    rig.run_for(1)
    assert (rig.globals["saved"], rig.globals["stick"]) == (1, 0)


def test_print_blocks_until_the_host_reads(boot):
    rig = boot("print('x' * 1000)")
    rig.serial.reading = False
    rig.run_for(1000)
    assert (rig.is_running, rig.receive_bytes()) == (True, b"")
    rig.serial.reading = True
    rig.run_for(10)
    assert (rig.is_running, rig.receive_bytes()) == (False, b"x" * 1000 + b"\r\n")


@pytest.mark.parametrize(
    ("connected", "reading", "counts"),
    [(True, True, [256, 256]), (True, False, [256, 0]), (False, False, [300, 300])],
)
def test_a_write_without_waiting_takes_what_fits(boot, connected, reading, counts):
    rig = boot("""
        console.write_timeout = 0
        counts = [console.write(bytes(300))]
        time.sleep(0.001)
        counts.append(console.write(bytes(300)))
    """)
    rig.serial.connected, rig.serial.reading = connected, reading
    rig.run_for(2)
    assert rig.globals["counts"] == counts


def test_long_input_arrives_through_the_fifo(boot):
    rig = boot("""
        waiting = console.in_waiting
        text = console.read(600)
        console.timeout = 0.05
        buffer = bytearray(8)
        count = console.readinto(buffer)
    """)
    rig.send_bytes(b"a" * 600 + b"bc")
    rig.run_for(45)
    assert (rig.globals["waiting"], rig.globals["text"], rig.is_running) == (256, b"a" * 600, True)
    rig.run_for(10)
    assert rig.globals["buffer"][: rig.globals["count"]] == b"bc"


def test_ctrl_c_interrupts_but_lets_a_flash_write_finish(boot):
    program = """
        try:
            nvm[0] = 7
            time.sleep(100)
        finally:
            print("unread:", console.in_waiting)
    """
    rig = boot(program, nvm=bytes(4096))
    rig.run_for(10)
    rig.send_bytes(b"abc\x03")
    rig.run_for(40)
    assert (rig.is_running, rig.receive_bytes(), rig.nvm[:2]) == (
        False,
        b"unread: 0\r\n",
        b"\x07\x00",
    )


def test_only_the_given_settings_are_in_the_file(boot):
    program = """
        keys = ("A_PIN", "B_PIN", "PIEZO_PIN", "PANEL_ROTATION")
        values = [os.getenv("MINESWEEPER_" + key, "absent") for key in keys]
    """
    rig = boot(program, {"MINESWEEPER_A_PIN": "GP2", "MINESWEEPER_PIEZO_PIN": None})
    rig.run_for(1)
    assert rig.globals["values"] == ["GP2", "absent", "absent", "absent"]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ('  KEY="a # b" # note\r\nKEY = "second"', "a # b"),
        ("KEYS = 1\nKEY = 0x10 # note", "0x10"),
        ("KEY = 'single'", "'single'"),
        (r'KEY = "\t\u00e9\"\\"', '\té"\\'),
        ('KEY = ""', ""),
        ("KEY =", None),
        ('KEY = "open', None),
        ('KEY = "a" b', None),
        (r'KEY = "\uZZZZ"', None),
        ("\ufeffKEY = 1", None),
        ("[table]\nKEY = 1", None),
        ("# KEY = 1", None),
    ],
)
def test_settings_follow_circuitpythons_rules(text, value):
    assert read_setting(text, "KEY") == value


@pytest.mark.parametrize("literal", ["yes", "'single'", '"open', '"a" b', "", "1.5"])
def test_before_10_2_anything_but_a_string_or_an_integer_raises(literal):
    assert read_setting('KEY = "1"', "KEY", (10, 1)) == "1"
    assert read_setting("KEY = 0x10 # note", "KEY", (10, 1)) == 16
    with pytest.raises(ValueError):
        read_setting(f"KEY = {literal}", "KEY", (10, 1))
